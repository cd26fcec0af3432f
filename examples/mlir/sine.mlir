// A kernel of the GPU dialect, which replaces each number by its sine. MLIR takes both OCML and its linker from
// ROCM_PATH:
//
//   ln -s /usr/lib/llvm-22 "$PREFIX/llvm"
//   ROCM_PATH="$PREFIX" mlir-opt-22 sine.mlir --rocdl-attach-target=chip=gfx942 \
//       --convert-gpu-to-rocdl='chipset=gfx942 use-bare-ptr-memref-call-conv' --reconcile-unrealized-casts \
//       --gpu-module-to-binary -o binary.mlir

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @sine(%x: memref<64xf64>) kernel {
      %i = gpu.thread_id x
      %angle = memref.load %x[%i] : memref<64xf64>
      %sine = math.sin %angle : f64
      memref.store %sine, %x[%i] : memref<64xf64>
      gpu.return
    }
  }
}
