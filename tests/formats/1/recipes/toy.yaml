format: 1
kind: framework
name: toy
title: Toy
projects: [toy]
source: pypi
module: toy
defaults: {platforms: [linux-64], python: ">=3.6", built-with: "11.2"}
releases:
  - {version: ["1", "2"], cuda: {tested: "11.2", loads: "11"}, sass: 7.0 8.0, ptx: "8.0", libraries: libcublas.so.11, checked: nothing}
constraints:
  - {releases: "<2", require: numpy<2, reason: it is old}
  - {forbid: rival, reason: both own one module}
env: {TOY_HOME: "${CUDA_HOME}"}
verify: |
  is_cuda_build = lambda: True
  compute_on_gpus = lambda: 1
