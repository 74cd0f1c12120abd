# yaml-language-server: $schema=../../schemas/recipe.schema.json
format: 1
kind: component
name: nccl
title: NCCL

defaults:
  conda: nccl
  platforms: [linux-64, linux-aarch64]
  cuda: "11"
  libraries: libnccl.so.2
  # conda-forge builds these with CUDA 11.8, whichever 11.x they are installed beside.
  built-with: "11.8"
  sass: 3.5 5.0 6.0 6.1 7.0 8.0 9.0
  ptx: "9.0"

releases:
  - version: ["2.8", "2.9", "2.10", "2.11", "2.12", "2.13", "2.14", "2.15", "2.16", "2.17", "2.18"]
    built-with: "11.2"
    sass: 3.5 5.0 6.0 6.1 7.0 8.0
    ptx: "8.0"
  - version: ["2.19", "2.20", "2.21", "2.22", "2.23", "2.24", "2.25", "2.26"]
  - version: "2.27"
    checked: toolkit, architectures and library name, in conda-forge's nccl 2.27.3.1 for CUDA 11 on linux-64
