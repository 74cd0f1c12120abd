# yaml-language-server: $schema=../../schemas/manifest.schema.json
# The libraries alone, without Python.
name: toolkit113
cuda: 11.3
cudnn: 8.2.0.53
