format: 2
kind: tables
pythons: ["3.16"]
