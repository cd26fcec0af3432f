// The backend lets a `nobuiltin` function overwrite its caller's saved registers, so none may stay out of line.
//
// TARGETS: gfx600 gfx942 gfx1100
// RUN: %clang -O0 -S %s -o - | %check --implicit-check-not='_Z{{[0-9]}}'
// CHECK: __ocml_rootn_f32@rel32

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void powers(global float16 *x, global half4 *h, int16 n) {
    float16 cosine;
    x[0] = rootn(x[0], n) + pown(x[1], n) + pow(x[2], x[3]) + powr(x[4], x[5]) + sincos(x[6], &cosine);
    h[0] = atan(h[0]);
}
