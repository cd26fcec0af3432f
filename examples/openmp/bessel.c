// A loop that OpenMP offloads. clang's own <math.h> turns `j0` into a call of OCML. For the device's code alone:
//
//   clang-22 -O2 -fopenmp --offload-arch=gfx942 --rocm-device-lib-path="$PREFIX/amdgcn/bitcode" \
//       --offload-device-only -S bessel.c -o bessel.s

#include <math.h>

void bessel(double *x, int count) {
#pragma omp target teams distribute parallel for map(tofrom : x[:count])
    for (int i = 0; i < count; i++) x[i] = j0(x[i]);
}
