# pycocotools, with torchvision's CocoDetection and detectors.
format_version: 1
extends: plain
loader: CocoDetection
loads-like: coco
