# yaml-language-server: $schema=../../schemas/manifest.schema.json
# gpuenv chooses the newest CuPy release that fits the machine.
name: cupy
framework: cupy
