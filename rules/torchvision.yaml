# torchvision.datasets.ImageFolder, and the usual Dataset classes for masks.
format_version: 1
extends: plain
loader: torchvision
loads-like: torchvision
rules:
  backup-in-dataset: error
  folder-is-no-class: error
  hidden-image: error
  skipped-extension: warning
