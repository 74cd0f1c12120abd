# yaml-language-server: $schema=../../schemas/manifest.schema.json
# 2.4.0.post112, from Paddle's own page of links.
name: paddle240-cuda112
framework: paddle 2.4.0
python: 3.10
cuda: 11.2
