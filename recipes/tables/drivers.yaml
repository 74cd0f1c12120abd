# yaml-language-server: $schema=../../schemas/recipe.schema.json
# A row gives the oldest driver for a CUDA version, from NVIDIA's release notes. A row for a major version alone
# is for minor-version compatibility: that driver starts every CUDA release with this major version.
format: 1
kind: tables
drivers:
  "11": {linux: "450.80.02", windows: "452.39"}
  "12": {linux: "525.60.13", windows: "528.33"}
  "13": {linux: "580", windows: "580"}
  "8.0": {linux: "375.26", windows: "376.51"}
  "9.0": {linux: "384.81", windows: "385.54"}
  "9.1": {linux: "390.46", windows: "391.29"}
  "9.2": {linux: "396.26", windows: "397.44"}
  "10.0": {linux: "410.48", windows: "411.31"}
  "10.1": {linux: "418.39", windows: "418.96"}
  "10.2": {linux: "440.33", windows: "441.22"}
  "11.0": {linux: "450.36.06", windows: "451.22"}
  "11.1": {linux: "455.23", windows: "456.38"}
  "11.2": {linux: "460.27.03", windows: "460.82"}
  "11.3": {linux: "465.19.01", windows: "465.89"}
  "11.4": {linux: "470.42.01", windows: "471.11"}
  "11.5": {linux: "495.29.05", windows: "496.04"}
  "11.6": {linux: "510.39.01", windows: "511.23"}
  "11.7": {linux: "515.43.04", windows: "516.01"}
  "11.8": {linux: "520.61.05", windows: "520.06"}
  "12.0": {linux: "525.60.13", windows: "527.41"}
  "12.1": {linux: "530.30.02", windows: "531.14"}
  "12.2": {linux: "535.54.03", windows: "536.25"}
  "12.3": {linux: "545.23.06", windows: "545.84"}
  "12.4": {linux: "550.54.14", windows: "551.61"}
  "12.5": {linux: "555.42.02", windows: "555.85"}
  "12.6": {linux: "560.28.03", windows: "560.76"}
  "12.8": {linux: "570.26", windows: "570.65"}
  "12.9": {linux: "575.51.03", windows: "576.02"}
  "13.0": {linux: "580.65.06"}
  "13.1": {linux: "590.44.01"}
  "13.2": {linux: "595.45.04"}
  "13.3": {linux: "610.43.02"}
  "13.4": {linux: "615"}
  "13.5": {linux: "620"}
