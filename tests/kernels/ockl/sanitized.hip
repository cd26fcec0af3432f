// Kernels for AddressSanitizer. Each is sound or not by its argument, so that the compiler cannot tell.

#include <hip/hip_runtime.h>

#define KERNEL(name) extern "C" __global__ void name(int *buffer, long n)

__device__ int table[10];

KERNEL(global_buffer) { buffer[n] = 1; } // the overrun

KERNEL(device_variable) { buffer[0] = table[n]++; }

KERNEL(heap_block) {
    volatile char *block = (char *)malloc(10);
    block[n] = 1;
    free((void *)block);
}

KERNEL(after_free) {
    volatile int *block = (int *)malloc(1000);
    *block = 5;
    if (n) free((void *)block);
    // This would take its place, but for the quarantine.
    volatile int *next = (int *)malloc(1000);
    *next = 6;
    buffer[0] = *block;
}

__device__ int free_variable[5];

KERNEL(frees) {
    char *volatile block = (char *)malloc(64);
    free(block + (n == 2 ? 16 : 0));
    if (n == 1) free(block);
    alignas(16) char own[16];
    void *volatile others[] = {buffer, &free_variable, own};
    if (n > 2) free(others[n - 3]);
}

KERNEL(copies) {
    char own[24] = "sound";
    __builtin_memset(buffer, 7, n < 0 ? -n : 4);
    __builtin_memcpy(own, buffer, n < 0 ? 0 : n > 20 ? 20 : n);
    __builtin_memmove(buffer, (char *)buffer + 1, n < 0 ? 0 : n);
    buffer[0] = own[n & 3];
}

KERNEL(local_array) {
    __shared__ int words[10];
    words[n] = 3;
    buffer[0] = __syncthreads_count(1) + words[n];
}

struct Counted {
    int *count;
    __device__ ~Counted() { atomicAdd(count, 1); }
};

// More blocks than the quarantine holds, of many sizes, so that memory is used again.
KERNEL(churn) {
    for (int round = 0; round < n; round++) {
        int count = 1 + (threadIdx.x + round) % 3;
        Counted *volatile array = new Counted[count];
        for (int i = 0; i < count; i++) array[i].count = buffer;
        delete[] array;
    }
    buffer[1] = !malloc(-n) && !malloc(n - n);
}
