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
  empty-text: kohya stops with an error if the caption file is empty. If it has only spaces, the image is trained without a prompt.
  missing-text: kohya silently trains the image with its folder's name as the prompt, or with no prompt.
