# yaml-language-server: $schema=../../schemas/recipe.schema.json
format: 1
kind: component
name: cuda
title: CUDA

defaults:
  conda: cudatoolkit
  # What holds for all of cuBLAS, cuFFT, cuRAND, cuSOLVER and cuSPARSE.
  sass: 3.5 5.0 6.0 7.0 7.5 8.0
  ptx: "8.6"
  libraries: >-
    libcudart.so.11.0 libcublas.so.11 libcublasLt.so.11 libcufft.so.10 libcurand.so.10
    libcusolver.so.11 libcusparse.so.11 libnvrtc.so.11.2

releases:
  - version: "11.2"
    checked: architectures and library names, in conda-forge's cudatoolkit 11.2.2 for linux-64
  - version: ["11.3", "11.4", "11.5", "11.6", "11.7"]
  - version: "11.8"
    sass: 3.5 5.0 6.0 7.0 7.5 8.0 9.0
    ptx: "9.0"
