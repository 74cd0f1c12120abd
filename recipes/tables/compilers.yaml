# yaml-language-server: $schema=../../schemas/recipe.schema.json
# A row says which GCC the nvcc of some CUDA versions accepts, which GPUs it compiles for, and which packages hold it.
# The first row that covers a CUDA version counts.
format: 4
kind: tables
compilers:
  # The sysroot is capped because older nvcc cannot read the headers of a later glibc, and because programs that are
  # linked against a later one run on fewer hosts.
  - {cuda: ">=10.1,<11", gcc: 8, host: &host "sysroot_{platform}<=2.28", targets: 3.0 3.2 3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5}
  - {cuda: "11.0", gcc: 9, host: *host, targets: 3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0}
  - {cuda: ">=11.1,<11.4", gcc: 10, host: *host, targets: 3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6}
  # The nvcc of 11.4 and 11.5 accepts GCC 11, but then fails on its headers.
  - {cuda: ">=11.4,<11.6", gcc: 10, host: *host, targets: &orin 3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7}
  - {cuda: ">=11.6,<11.8", gcc: 11, host: *host, targets: *orin}
  - {cuda: "11.8", gcc: 11, host: *host, targets: 3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0}
  - cuda: ">=12,<12.2"
    gcc: 12
    host: *host
    targets: &hopper 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0
    conda: &conda >-
      cuda-nvcc-tools cuda-nvcc-dev_{platform} cuda-cudart-static_{platform} cuda-cccl_{platform}
      cuda-driver-dev_{platform}
    development: &development >-
      cuda-cudart-dev_{platform} cuda-nvrtc-dev cuda-profiler-api libcublas-dev libcufft-dev libcurand-dev
      libcusolver-dev libcusparse-dev libnvjitlink-dev
  - {cuda: ">=12.2,<12.4", gcc: 12, host: *host, targets: *hopper, conda: *conda, development: *development}
  - {cuda: ">=12.4,<12.8", gcc: 13, host: *host, targets: *hopper, conda: *conda, development: *development}
  - cuda: "12.8"
    gcc: 14
    host: *host
    targets: 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0 10.0 10.1 12.0
    conda: *conda
    development: *development
  - cuda: "12.9"
    gcc: 14
    host: *host
    targets: 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.9 9.0 10.0 10.1 10.3 12.0 12.1
    conda: *conda
    development: *development
  - cuda: "13"
    gcc: 15
    host: *host
    targets: 7.5 8.0 8.6 8.7 8.9 9.0 10.0 10.3 11.0 12.0 12.1
    conda: *conda
    development: *development
    wheels: cuda-nvcc cuda-crt nvvm cuda-cccl
