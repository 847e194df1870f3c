# LLaVA's train.py.
format_version: 1
extends: conversations
loader: LLaVA
loads-like: llava
rules:
  processor-aspect: off
effects:
  turn-order: LLaVA stops with an AssertionError.
  unknown-role: LLaVA stops with a KeyError.
  role-spelling: LLaVA stops with a KeyError.
image-tokens:
  fixed: 576
