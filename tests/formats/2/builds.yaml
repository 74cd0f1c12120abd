name: builds
framework: [pytorch 2.7]
pip: [torchvision]
prereleases: true
recipes: recipes
targets:
  desk: {gpus: [RTX 5090], driver: 576.02, wsl: true}
  windows: {platform: win-64, gpus: [RTX 4070]}
  ci: {gpus: none}
