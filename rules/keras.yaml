# keras.utils.image_dataset_from_directory.
format_version: 1
extends: plain
loader: Keras
loads-like: keras
rules:
  backup-in-dataset: error
  folder-is-no-class: error
  hidden-image: error
  loader-ignores-labels: error
  skipped-extension: warning
