# yaml-language-server: $schema=../../schemas/manifest.schema.json
# The CUDA version selects the build 2.4.0.post112, which comes from Paddle's own index.
name: paddle240-cuda112
framework: paddle 2.4.0
python: 3.10
cuda: 11.2
