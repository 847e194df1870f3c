# The webdataset library, decoding with Pillow.
format_version: 1
extends: plain
loader: webdataset
loads-like: webdataset
