// Calls on constant vectors of half, which LLVM would fold wrongly.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void constants(global double2 *out, int two) {
    const half2 base = (half2)(2.5h, 1.5h), y = (half2)(two - 0.25h);
    const half2 results[] = {
        pow(base, y),
        powr(base, y),
        pown(base, (int2)(two)),
        rootn(base, (int2)(5)),
        atan((half2)(1, -1)),
        exp((half2)(1, 0)),
        sqrt((half2)(1, 2)),
        cos(base),
    };
    for (int i = 0; i < 8; i++)
        out[i] = convert_double2(results[i]);
}
