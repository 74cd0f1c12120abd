format: 2
kind: framework
name: toy
title: Toy
projects: toy-gpu
aliases: plaything
module: toy
builds:
  pypi: {index: pypi, label: ""}
  cpu: {cpu: true, projects: toy, index: pypi, label: ""}
  cu126: {cuda: "12.6", sass: 7.0 8.0 9.0, ptx: "9.0", driver: "535", compiles-with: "12.6"}
defaults:
  index: corp/{os}/{build}
  index-for: toy-gpu
  label: +{build}
  builds: {cpu: {}}
unknown: {projects: toy-gpu, extras: cuda}
releases:
  - version: 1.0 1.1
    platforms: [linux-64, win-64]
    glibc: "2.28"
    supply: wheels
    bundled-on: win-64
    tools: cuda-nvcc
    extras: "{build}"
    requires: [setuptools]
    companions: {toy-vision: "0.1"}
    nccl: {loads: ">=2.21", optional: true}
    caveat: is made up
    builds: {pypi: {like: cu126}, cu126: {}}
constraints:
  - {omit: jax, reason: it never imports it}
  - {require: numpy<2, beside: scipy, reason: it uses removed aliases}
verify: |
  def is_cuda_build(): return True
  def compute_on_gpus(): return 0
