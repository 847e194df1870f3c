# Text-to-image training: every image needs a prompt. `default` is the profile of the dataset's layout.
format_version: 1
extends: default
rules:
  empty-text: error
  no-text-column: error
