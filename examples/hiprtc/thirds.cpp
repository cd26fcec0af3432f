// hipRTC compiles a kernel as the program runs. This one rounds a quotient down and up, which AMD's set cannot.
// With HIP under $ROCM, and the emulator as the GPU:
//
//   clang++-22 -D__HIP_PLATFORM_AMD__ -I"$ROCM/include" -L"$ROCM/lib" -Wl,-rpath,"$ROCM/lib" \
//       thirds.cpp -lamdhip64 -lhiprtc -o thirds
//   gfxlibs exec --libs "$PREFIX" --target gfx942 -- ./thirds
//
// On a GPU, run `eval "$(gfxlibs env "$PREFIX")"` and then the program itself.

#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include <cstdio>
#include <cstdlib>
#include <string>

static const char *SOURCE = R"(
extern "C" __device__ float __ocml_div_rtn_f32(float, float), __ocml_div_rtp_f32(float, float);

extern "C" __global__ void third(float *bounds, float x) {
    bounds[0] = __ocml_div_rtn_f32(x, 3);
    bounds[1] = __ocml_div_rtp_f32(x, 3);
})";

#define TRY(call) ((call) == 0 || (fprintf(stderr, "%s failed\n", #call), exit(1), false))

int main() {
    hiprtcProgram program;
    size_t size;
    TRY(hiprtcCreateProgram(&program, SOURCE, "third.hip", 0, nullptr, nullptr));
    if (hiprtcCompileProgram(program, 0, nullptr) != HIPRTC_SUCCESS) {
        TRY(hiprtcGetProgramLogSize(program, &size));
        std::string log(size, 0);
        TRY(hiprtcGetProgramLog(program, log.data()));
        fputs(log.c_str(), stderr);
        return 1;
    }
    TRY(hiprtcGetCodeSize(program, &size));
    std::string code(size, 0);
    TRY(hiprtcGetCode(program, code.data()));

    hipModule_t module;
    hipFunction_t third;
    float *bounds, x = 1;
    void *arguments[] = {&bounds, &x};
    TRY(hipHostMalloc((void **)&bounds, 2 * sizeof *bounds, 0));
    TRY(hipModuleLoadData(&module, code.data()));
    TRY(hipModuleGetFunction(&third, module, "third"));
    TRY(hipModuleLaunchKernel(third, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    TRY(hipDeviceSynchronize());
    printf("%.9f < 1/3 < %.9f\n", bounds[0], bounds[1]);
}
