# yaml-language-server: $schema=../../schemas/manifest.schema.json
# The CUDA version selects the build 2.6.0.post112, which comes from Paddle's own index.
name: paddle260-cuda112
framework: paddle 2.6.0
python: 3.10
cuda: 11.2
