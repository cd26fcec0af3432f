# The libraries in the place of conda-forge's rocm-device-libs. From the root of the source:
#
#   rattler-build build --recipe packaging/conda/recipe.yaml

package:
  name: gfxlibs-libraries
  version: 0.2.0

source:
  path: ../..

build:
  number: 0
  noarch: generic
  script:
    - export LLVM_SYS_191_PREFIX="$BUILD_PREFIX" LD_LIBRARY_PATH="$BUILD_PREFIX/lib" LIBRARY_PATH="$BUILD_PREFIX/lib"
    - cargo run --locked -- install --prefix "$PREFIX" --bitcode-dir lib/amdgcn/bitcode

requirements:
  build:
    - cxx-compiler
    - libffi
    - libxml2-devel
    - llvmdev 19.*
    - rust >=1.88
    - zlib
    - zstd
  run_constraints:
    # Both have the same files.
    - rocm-device-libs <0.0a0

tests:
  - requirements:
      run:
        - clang-19
    files:
      source:
        - examples/opencl/softmax.cl
    script:
      - >-
        clang-19 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -cl-std=CL2.0 -O2 -c
        --rocm-device-lib-path="$PREFIX/lib/amdgcn/bitcode" examples/opencl/softmax.cl
      - test -f "$PREFIX/lib/cmake/AMDDeviceLibs/AMDDeviceLibsConfig.cmake"

about:
  summary: Device libraries for AMD GPUs
  license: MIT OR Apache-2.0
  license_file:
    - LICENSE-APACHE
    - LICENSE-MIT
