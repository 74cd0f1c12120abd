# yaml-language-server: $schema=../../schemas/recipe.schema.json
# Each of these status codes has several possible causes, so it ranks below any line that is more precise.
format: 3
kind: messages
messages:
  - match: [CUDNN_STATUS_INTERNAL_ERROR, "Failed to get convolution algorithm", "Unable to find a valid cuDNN algorithm"]
    cause: out-of-memory
    rank: symptom
    means: cuDNN could not start or find an algorithm. Most often the framework has left it no memory; else it is of the wrong version.
    fix: Free the GPU, or set TF_FORCE_GPU_ALLOW_GROWTH=true or XLA_PYTHON_CLIENT_PREALLOCATE=false. 'gpuenv doctor' tries a convolution on its own.
  - match:
      - CUDNN_STATUS_NOT_INITIALIZED
      - "DNN library is not found"
      - "DNN library initialization failed"
      - "Fail to find the dnn implementation"
      - "unable to find an engine to execute this computation"
    cause: cudnn-mismatch
    rank: symptom
    means: cuDNN did not start. It is missing, built for another CUDA or a newer driver, or the GPU's memory is full.
    fix: Install the cuDNN for the framework's CUDA, and take any other off the loader's path. 'gpuenv doctor' shows which is loaded.
  - match: &failed [CUDNN_STATUS_EXECUTION_FAILED, CUDNN_STATUS_MAPPING_ERROR, CUBLAS_STATUS_EXECUTION_FAILED, "Blas GEMM launch failed", "Blas SGEMM launch failed"]
    where: {capability: "3.* 5.* 6.* 7.0"}
    cause: gpu-too-old
    rank: symptom
    means: A kernel failed on capability {capability}, for which newer releases of cuDNN and CUDA hold no code.
    fix: ["Use cuDNN up to {last_cudnn} and CUDA up to {last_cuda}.", "If you do, the GPU's memory may be full."]
  - match: *failed
    cause: gpu-too-new
    rank: symptom
    means: A kernel of cuBLAS or cuDNN failed. That is usual with a CUDA older than the GPU, and also with full memory or an earlier error.
    fix: ["This GPU needs CUDA {first_cuda} or newer.", "'gpuenv doctor' checks the binaries against the GPU."]
  - match: [CUBLAS_STATUS_NOT_INITIALIZED, CUSOLVER_STATUS_INTERNAL_ERROR, CUSPARSE_STATUS_NOT_INITIALIZED, "Attempting to perform BLAS operation using StreamExecutor without BLAS"]
    cause: out-of-memory
    rank: symptom
    means: A CUDA library could not start, most often since the GPU's memory is full.
    fix: Free the GPU or let the framework's memory grow on demand. Else look for a second CUDA on LD_LIBRARY_PATH.
  - match: CUFFT_INTERNAL_ERROR
    cause: gpu-too-new
    rank: symptom
    means: cuFFT failed. That of CUDA 11.7 does so on capability 8.9 and later.
    fix: Use a build for CUDA 11.8 or newer, and see that the GPU has free memory.
  - match: [CUDA_ERROR_INVALID_PTX, "a PTX JIT compilation failed"]
    cause: gpu-too-new
    rank: symptom
    means: The build has no machine code for this GPU, and the driver could not compile its PTX.
    fix: ["Install a build that has code for the GPU.", "It needs CUDA {first_cuda} or newer."]
  - match: [CUDNN_STATUS_BAD_PARAM, CUDNN_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_INVALID_VALUE, CUBLAS_STATUS_NOT_SUPPORTED]
    cause: program-error
    rank: symptom
    means: The library refused its arguments. A tensor may be too large, not contiguous, or of a type that this GPU lacks.
    fix: Check shapes and types on the CPU. If the program runs elsewhere, look for a second CUDA on LD_LIBRARY_PATH.
  - match: [device-side assert triggered, an illegal memory access was encountered, CUDA_ERROR_ILLEGAL_ADDRESS, "misaligned address"]
    cause: program-error
    means: A kernel met bad data, often an index or a label out of range. The environment is seldom at fault.
    fix: Run with CUDA_LAUNCH_BLOCKING=1, or on the CPU, to find the line.
  - match: ["Cannot re-initialize CUDA in forked subprocess", "CUDA error: initialization error"]
    cause: program-error
    means: A process was forked after CUDA had started.
    fix: Start processes with multiprocessing's spawn method.
  - match: "No space left on device"
    cause: disk-full
    rank: symptom
    means: A disk is full. While pip installs, it is often the temporary directory.
    fix: Free some space, or set TMPDIR to a larger disk.
