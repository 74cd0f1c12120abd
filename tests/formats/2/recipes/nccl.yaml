format: 2
kind: component
name: nccl
title: NCCL
exclusive: true
builds:
  cu12: {cuda: "12", wheel-name: "nvidia-{}-cu12", wheels: nccl, wheel-versions: {nccl: "2.26"}}
releases:
  - {version: "2.26", platforms: linux-64, libraries: libnccl.so.2, builds: {cu12: {}}}
