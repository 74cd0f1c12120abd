format: 4
kind: extension
name: sample-kernels
build-requires: [torch]
env: {SAMPLE_ARCHS: "{majors}"}
job-memory: 6
releases: [{versions: ">=2", capability: "8.0", cuda: ">=11.8", requires: [torch>=2.1]}]
