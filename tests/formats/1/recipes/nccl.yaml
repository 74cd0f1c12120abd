format: 1
kind: component
name: nccl
releases:
  - {version: "2", conda: nccl, cuda: "11", libraries: [libnccl.so.2]}
