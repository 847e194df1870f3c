# kohya's sd-scripts, and the trainers that are built on them.
format_version: 1
extends: plain
loader: kohya
loads-like: kohya
rules:
  caption-first-line: error
  caption-more-lines: warning
  empty-text: error
  loader-ignores-labels: error
  skipped-extension: warning
effects:
  empty-text: kohya stops at an empty caption file, and trains a picture with only spaces without a prompt.
  missing-text: kohya silently trains the picture with the words of its folder's name, or with no prompt.
