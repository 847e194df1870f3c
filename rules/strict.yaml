# The profile of the dataset's layout, with every warning an error.
format_version: 1
extends: default
warnings: error
