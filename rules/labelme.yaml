# The reader of LabelMe itself, which its export scripts use.
format_version: 1
extends: plain
loader: LabelMe
loads-like: labelme
