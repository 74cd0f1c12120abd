# yaml-language-server: $schema=../../schemas/manifest.schema.json
name: tf114
framework: tensorflow-gpu 1.14
python: 3.6
cuda: 10.0
cudnn: 7.6
