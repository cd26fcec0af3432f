kernel void last(global int *x) {
    __asm volatile("s_mov_b32 s100, 7\n v_mov_b32 %0, s100" : "=v"(*x) : : "s100", "vcc");
}
