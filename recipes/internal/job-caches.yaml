# yaml-language-server: $schema=../../schemas/internal.schema.json
kind: internal

# A row is the variable that tells a just-in-time compiler where to cache its kernels, and the name of the directory
# that it gets on the node's own disk inside a Slurm job.
job-caches:
  CUDA_CACHE_PATH: cuda
  CUPY_CACHE_DIR: cupy
  NUMBA_CACHE_DIR: numba
  TORCH_EXTENSIONS_DIR: extensions
  TORCHINDUCTOR_CACHE_DIR: inductor
  TRITON_CACHE_DIR: triton
