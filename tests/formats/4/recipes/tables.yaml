format: 4
kind: tables
compilers: [{cuda: "10.0", gcc: 7, targets: 6.0 7.0, host: sysroot_linux-64, conda: a, development: b, wheels: c}]
archives:
  cuda: [{version: 10.0.130, manifest: "team/{x.y}.json", runtime: cuda_cudart, compiler: cuda_nvcc}]
  cudnn: [{version: 7.1.4.18, cuda: 9.0 9.2, file: "team/v{x.y.z}/cudnn-{cuda}-{version}.tgz"}]
