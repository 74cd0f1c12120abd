format: 3
kind: framework
name: sample
module: sample
opens: cublas libcudnn.so
releases: [{version: "1", cuda: "11.2", cudnn: "8.1"}]
verify: |
  is_cuda_build = lambda: True
  built_with = lambda: "11.2"
  compute_on_gpus = compile_on_gpus = lambda: 1
