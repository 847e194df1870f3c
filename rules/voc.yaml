# torchvision's VOCDetection, and the readers of Pascal VOC in Detectron2 and MMDetection.
format_version: 1
extends: plain
loader: VOCDetection
