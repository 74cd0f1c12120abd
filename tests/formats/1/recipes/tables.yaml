format: 1
kind: tables
drivers: {"14.0": {linux: "700.1", windows: "700.2"}}
gpus: {"8.6": [Toy 9]}
projects: {py-tool: tool}
