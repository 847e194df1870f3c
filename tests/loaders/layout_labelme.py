"""LabelMe's files, read by its own reader."""

import base64
import io
import json
import sys
from unittest import mock

import numpy as np
from image_faults import few_file_faults, saved_as
from layout_coco import halved
from layout_voc import detection_loss, objects_of
from model import CLASSES, SPLITS, Cure, Fault, Harm, Item, Layout, assign, oddity, rewrite, with_bom, with_crlf
from pictures import HEIGHT, WIDTH
from PIL import Image

# The package imports Qt for its window, which reading a file does not use.
sys.modules["PySide6"] = mock.MagicMock()
from labelme._label_file import read_label_file  # noqa: E402

FIRST = "train/p00.json"


def update(**fields):
    return lambda sample: sample.written.update(fields)


def shape(index, **fields):
    return lambda sample: sample.written["shapes"][index].update(fields)


def corners(box):
    left, top, right, bottom = box
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def rectangle_through(*indices):
    return lambda sample: shape(0, points=[corners(sample.truth[0][1])[index] for index in indices])(sample)


def path(pattern):
    return lambda sample: update(imagePath=pattern.format(sample))(sample)


def embed(sample):
    update(imageData=base64.b64encode(sample.image).decode(), imagePath="old name.jpg")(sample)


def embed_alone(sample):
    embed(sample)
    sample.image = None


def embed_cut(sample):
    update(imageData=base64.b64encode(sample.image[:700]).decode())(sample)


def malformed(name, plant):
    return Fault(name, "malformed-annotation", Harm.CRASH, Cure.DROP, plant)


def outdated(name, plant):
    return Fault(name, "labelme-field", Harm.CRASH, Cure.KEEP, plant)


class LabelMe(Layout):
    name = "labelme"
    flags = ("--classes", ",".join(CLASSES))
    faults = [
        *[fault for fault in few_file_faults() if fault.name != "cmyk-jpeg"],
        Fault("cmyk-jpeg", "labelme-image-format", Harm.CRASH, Cure.DROP, saved_as("CMYK")),
        Fault("missing-image", "missing-file", Harm.CRASH, Cure.DROP, assign("image", lambda _: None)),
        Fault("picture-halved", "declared-size", Harm.CRASH, Cure.DROP, assign("image", halved)),
        Fault("stale-path", "labelme-image-path", Harm.CRASH, Cure.KEEP, path("D:\\work\\{0.name}")),
        Fault("cut-image-data", "truncated-image", Harm.CRASH, Cure.DROP, embed_cut),
        Fault("unknown-class", "unknown-class", Harm.LOSS, Cure.DROP, shape(0, label="cow")),
        malformed("label-is-number", shape(0, label=1)),
        Fault("two-points", "malformed-annotation", Harm.MISREAD, Cure.DROP, shape(1, points=[[1, 1], [9, 9]])),
        malformed("no-points", shape(1, points=[])),
        malformed("three-corners", rectangle_through(0, 1, 2)),
        malformed("unknown-shape", shape(1, shape_type="star")),
        outdated("four-corners", rectangle_through(0, 1, 2, 3)),
        outdated("no-shape-type", lambda sample: sample.written["shapes"][1].pop("shape_type")),
        outdated("no-image-data", lambda sample: sample.written.pop("imageData")),
        Fault("bom", "byte-order-mark", Harm.CRASH, Cure.KEEP, rewrite(FIRST, with_bom), whole=True),
        oddity("crlf", rewrite(FIRST, with_crlf), whole=True),
        oddity("drawn-backwards", rectangle_through(3, 1)),
        oddity("windows-path", path("..\\{0.split}\\{0.name}")),
        oddity("embedded", embed),
        oddity("embedded-alone", embed_alone),
    ]

    def truth(self, number):
        return objects_of(number)

    def written(self, sample):
        (first, box), (second, outline) = sample.truth
        shapes = [
            {"label": first, "shape_type": "rectangle", "points": [box[:2], box[2:]]},
            {"label": second, "shape_type": "polygon", "points": corners(outline)},
        ]
        return {"shapes": shapes, "imageData": None, "imageHeight": HEIGHT, "imageWidth": WIDTH}

    def render(self, samples):
        files = {}
        for sample in samples:
            text = json.dumps({"imagePath": sample.name, **sample.written}, indent=2)
            files |= sample.files(sample.split) | {f"{sample.split}/{sample.stem}.json": text.encode()}
        return files

    def load(self, root):
        items = []
        for split in SPLITS:
            for file in (root / split).glob("*.json"):
                read = read_label_file(filename=str(file))
                points = [np.array(one["points"], int) for one in read.shapes]
                boxes = [[*one.min(0).tolist(), *one.max(0).tolist()] for one in points]
                objects = [(one["label"], box) for one, box in zip(read.shapes, boxes, strict=True)]
                items.append(Item(split, np.asarray(Image.open(io.BytesIO(read.image_data)).convert("RGB")), objects))
        return items

    def loss(self, root, items):
        return detection_loss(items)
