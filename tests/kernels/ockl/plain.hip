#include <hip/hip_runtime.h>

#include <cassert>

extern "C" __global__ void math(float *f, double *d) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  f[i] = sinf(f[i]) + powf(f[i], gridDim.x) + __shfl_down(f[i], 1) + __any(f[i] > 0);
  d[i] = lgamma(d[i]);
}

extern "C" __global__ void copy(const float *from, float *to, const int *count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(i < *count);
  to[i] = from[i];
}

extern "C" __global__ void greet(const char *name) {
  char *copy = (char *)malloc(8);
  for (int i = 0; i < 8; i++) copy[i] = name[i];
  if (__syncthreads_count(threadIdx.x < 3) == 3 && threadIdx.x == 1) printf("%s is %5.2f, %d%%\n", copy, 1.5, -7);
  free(copy);
}

extern "C" __global__ void votes(int *x) {
  x[threadIdx.x] = __syncthreads_count(x[threadIdx.x] > 3) + __syncthreads_or(x[threadIdx.x] < 0);
}
