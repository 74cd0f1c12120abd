# yaml-language-server: $schema=../../schemas/manifest.schema.json
# gpuenv chooses the newest JAX release that fits the machine, and takes CUDA from NVIDIA's wheels.
name: jax
framework: jax
