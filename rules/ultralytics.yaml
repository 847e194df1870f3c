# Ultralytics YOLO.
format_version: 1
extends: plain
loader: Ultralytics
loads-like: ultralytics
rules:
  # It clips boxes, removes those without area, and turns pictures upright.
  box-outside-image: warning
  empty-box: warning
  rotated-annotations: note
  # What it drops, skips or crashes on.
  folder-is-no-class: error
  hidden-image: error
  keypoint-outside-image: error
  loader-ignores-labels: error
  pattern-in-root: error
  tiny-image: error
  yolo-channels: error
  yolo-image-format: error
  skipped-extension: warning
  yolo-trailing-bytes: warning
  yolo-transposed: warning
effects:
  box-outside-image: Ultralytics accepts it, and clips it when it augments the picture.
  empty-box: Ultralytics accepts it, and removes it when it augments the picture.
  label-out-of-range: Ultralytics drops the image, with one line in its log.
  label-type: Ultralytics drops the image if the class is text, and silently cuts a fraction off.
  non-finite-number: Ultralytics drops the image, with one line in its log.
