# yaml-language-server: $schema=../../schemas/recipe.schema.json
format: 1
kind: component
name: cudnn
title: cuDNN

defaults:
  conda: cudnn
  cuda: "11"
  sass: 3.5 5.0 6.0 6.1 7.0 7.5 8.0 8.6
  ptx: "8.0"
  # libcudnn opens the others on demand.
  libraries: >-
    libcudnn.so.8 libcudnn_ops_infer.so.8 libcudnn_ops_train.so.8 libcudnn_cnn_infer.so.8
    libcudnn_cnn_train.so.8 libcudnn_adv_infer.so.8 libcudnn_adv_train.so.8

releases:
  - version: "8.1"
    built-with: "11.2"
    checked: architectures and library names, in conda-forge's cudnn 8.1.0.77 for linux-64
  - {version: "8.2", built-with: "11.4"}
  - {version: "8.3", built-with: "11.5"}
  - {version: "8.4", built-with: "11.6"}
  - {version: "8.5", built-with: "11.7"}
  - {version: ["8.6", "8.7"], built-with: "11.8", sass: 3.5 5.0 6.0 6.1 7.0 7.5 8.0 8.6 9.0, ptx: "9.0"}
  - {version: ["8.8", "8.9"], built-with: "11.8", sass: 5.0 6.0 6.1 7.0 7.5 8.0 8.6 9.0, ptx: "9.0"}
