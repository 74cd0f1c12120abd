# yaml-language-server: $schema=../../schemas/recipe.schema.json
# These messages come from nvcc, ptxas and the host's compiler, at build time or at run time.
format: 3
kind: messages
messages:
  - match: "The detected CUDA version ({found}) has a minor version mismatch"
    cause: none
    means: nvcc {found} is of the same major version as PyTorch's CUDA, which is enough.
    fix: Nothing to fix.
  - match:
      - "The detected CUDA version ({found}) mismatches the version that was used to compile"
      - "Installed CUDA version {found} does not match the version torch was compiled with"
      - "Cuda extensions are being compiled with a version of Cuda that does not match"
    cause: cuda-mismatch
    rank: root
    means: ["The nvcc on this machine is of another CUDA than PyTorch.", "It is {found}."]
    fix: Point CUDA_HOME at a toolkit of the CUDA that torch.version.cuda names, or install the PyTorch build for this nvcc.
  - match:
      - "Couldn't invoke ptxas"
      - "Couldn't get ptxas version string"
      - "Couldn't get ptxas/nvlink version string"
      - "Failed to launch ptxas"
      - "Can't find ptxas binary"
      - "Couldn't find a suitable version of ptxas"
      - "No PTX compilation provider is available"
      - "Relying on driver to perform ptx compilation"
      - "Cannot find ptxas"
    cause: compiler-missing
    means: ptxas, with which XLA and Triton compile at run time, is not there. conda's cudatoolkit lacks it.
    fix: Install nvidia-cuda-nvcc-cu11 or -cu12 with pip, or cuda-nvcc with conda, and put its bin directory on PATH.
  - match: ["libdevice not found at", "Can't find libdevice directory", "libdevice is required by this HLO module"]
    cause: compiler-missing
    rank: root
    means: XLA does not find CUDA's libdevice.10.bc.
    fix: Set XLA_FLAGS=--xla_gpu_cuda_data_dir=DIR, where DIR/nvvm/libdevice/libdevice.10.bc exists. NVIDIA's nvcc wheel has that layout.
  - match:
      - "CUDA_HOME environment variable is not set"
      - "CUDA_HOME does not exist"
      - "nvcc: not found"
      - "nvcc: command not found"
      - "Command 'nvcc' not found"
      - "No such file or directory: *nvcc'"
      - "nvcc was not found"
      - "'nvcc' is not recognized as an internal"
      - "No CMAKE_CUDA_COMPILER could be found"
      - "Failed to find nvcc"
      - "CUDA_TOOLKIT_ROOT_DIR not found or specified"
    cause: compiler-missing
    rank: root
    means: The build needs nvcc. Neither the driver nor a framework's wheel brings it.
    fix: Install a full CUDA toolkit of the framework's version, and set CUDA_HOME to it.
  - match:
      - 'cannot open source file "{header}"'
      - "fatal error: cuda{header}: No such file"
      - "fatal error: cublas{header}: No such file"
      - "fatal error: cusparse{header}: No such file"
      - "fatal error: cudnn{header}: No such file"
      - "fatal error: nccl{header}: No such file"
      - "Failed to auto-detect CUDA root directory"
    cause: compiler-missing
    rank: root
    means: The headers of CUDA or of one of its libraries are missing.
    fix: Install the development files and set CUDA_HOME. For CuPy, the wheel nvidia-cuda-runtime of the same CUDA is enough.
  - match:
      - "Failed to find C compiler"
      - "Microsoft Visual C++ * is required"
      - "Cannot find compiler 'cl.exe' in PATH"
      - "command 'gcc' failed: No such file"
      - "command 'g++' failed: No such file"
      - "unable to execute 'gcc'"
      - "Ninja is required to load C++ extensions"
      - "fatal error: Python.h: No such file"
      - "No working C++ compiler found"
    cause: compiler-missing
    rank: root
    means: Something is compiled here, and the host's build tools are missing.
    fix: Install gcc, g++, ninja and Python's headers; on Windows, the C++ Build Tools.
  - match:
      - "unsupported GNU version! gcc versions later than {newest} are not supported"
      - "unsupported GNU version"
      - "unsupported Microsoft Visual Studio version"
      - "is greater than the maximum required version by CUDA"
    cause: compiler-mismatch
    rank: root
    means: ["The host's compiler is newer than this nvcc accepts.", "It takes GCC up to {newest}."]
    fix: Install an older compiler and name it with CC, CXX and NVCC_PREPEND_FLAGS='-ccbin PATH', or use a newer CUDA.
  - match: "Unsupported .version {isa}; current version is"
    cause: cuda-mismatch
    rank: root
    means: The ptxas that was found is older than the PTX {isa} that it was given.
    fix: Put the ptxas of the framework's CUDA first on PATH, or take the older toolkit off it.
  - match: "which is older than the * compiler version"
    cause: driver-too-old
    rank: symptom
    means: The driver is older than XLA's ptxas, so XLA does not compile in parallel. Results are not affected.
    fix: To compile faster, upgrade the driver, or install the nvcc wheel of the driver's CUDA.
