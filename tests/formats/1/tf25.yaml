name: tf25
framework: tensorflow 2.5.0
python: 3.8
cuda: 11.2
cudnn: 8.1
nccl: true
