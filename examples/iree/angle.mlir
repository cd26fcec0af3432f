// The angle of each point, for IREE. With its compiler from `pip install -r requirements.txt`:
//
//   iree-compile angle.mlir --iree-hal-target-device=hip --iree-rocm-target=gfx942 \
//       --iree-rocm-bc-dir="$PREFIX/amdgcn/bitcode" --iree-hal-dump-executable-binaries-to=. -o angle.vmfb

func.func @angle(%y: tensor<64xf32>, %x: tensor<64xf32>) -> tensor<64xf32> {
  %angle = math.atan2 %y, %x : tensor<64xf32>
  return %angle : tensor<64xf32>
}
