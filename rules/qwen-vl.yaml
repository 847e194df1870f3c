# Qwen-VL's own fine-tuning code, and qwen-vl-utils.
format_version: 1
extends: conversations
loader: Qwen-VL
loads-like: qwen-vl
effects:
  too-few-placeholders: Qwen-VL tries the row again, and then silently trains on the next row in its place.
  too-many-placeholders: Qwen-VL tries the row again, and then silently trains on the next row in its place.
