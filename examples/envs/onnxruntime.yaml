# yaml-language-server: $schema=../../schemas/manifest.schema.json
# gpuenv chooses the newest ONNX Runtime release that fits the machine.
name: onnxruntime
framework: onnxruntime
