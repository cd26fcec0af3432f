// The runtime's functions for images that only its OpenCL launches.

void __amd_fillImage(write_only image2d_array_t, float4, int4, uint4, int4, int4, uint);
void __amd_copyImage1DA(read_only image2d_array_t, write_only image2d_array_t, int4, int4, int4);

// From gfx10 on, the runtime has the layer of a 1D array in z.
#if defined __GFX10__ || defined __GFX11__ || defined __GFX12__
#define IN_Z 1
#define PLACE(x, layer, rest) (int4)(x, rest, layer, 0)
#else
#define IN_Z 0
#define PLACE(x, layer, rest) (int4)(x, layer, rest, 0)
#endif

kernel void fill(write_only image2d_array_t image, global const uint *kind) {
    __amd_fillImage(image, (float4)(1, 0, 0.2f, 1), (int4)(-1, 2, -3, 4), (uint4)(1, 2, 3, 200), PLACE(2, 1, 0), PLACE(3, 3, 1), *kind);
}

kernel void copy(read_only image2d_array_t source, write_only image2d_array_t target) {
    __amd_copyImage1DA(source, target, (int4)(1, 3, 0, IN_Z), (int4)(2, 1, 0, IN_Z), (int4)(5, 2, 1, 0));
}
