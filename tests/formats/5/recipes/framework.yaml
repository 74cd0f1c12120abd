format: 5
kind: framework
name: sample
module: sample
releases:
  - version: "1"
    builds:
      gpu: {projects: sample-gpu, cuda: "11.2"}
      cpu: {cpu: true, projects: sample, fallback: has no GPU code}
verify: |
  is_cuda_build = lambda: True
  compute_on_gpus = lambda: 1
