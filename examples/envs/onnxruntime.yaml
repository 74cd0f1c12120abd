# yaml-language-server: $schema=../../schemas/manifest.schema.json
# The newest release that fits.
name: onnxruntime
framework: onnxruntime
