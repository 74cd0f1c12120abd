# yaml-language-server: $schema=../../schemas/manifest.schema.json
# The newest release that fits, with NVIDIA's wheels.
name: jax
framework: jax
