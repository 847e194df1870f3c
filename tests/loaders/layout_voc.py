"""Pascal VOC, read by VOCDetection and trained with a tiny Faster R-CNN."""

import numpy as np
import torch
from image_faults import few_file_faults
from layout_coco import halved
from layout_masks import ROTATED
from model import CLASSES, SPLITS, Cure, Fault, Harm, Item, Layout, assign, oddity, rewrite, with_bom, with_crlf
from pictures import HEIGHT, WIDTH
from torch import nn
from torchvision.datasets import VOCDetection
from torchvision.models.detection import FasterRCNN
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.ops import MultiScaleRoIAlign
from training import each, tensor

TREE = "VOCdevkit/VOC2012"
TRAIN = f"{TREE}/ImageSets/Main/train.txt"
CORNERS = ["xmin", "ymin", "xmax", "ymax"]


def objects_of(number):
    boxes = [[2 + number, 4, 22 + number, 20], [30, 24 - number, 54, 44 - number]]
    return [(CLASSES[(number + index) % len(CLASSES)], box) for index, box in enumerate(boxes)]


def detection_loss(items):
    """The loss of a Faster R-CNN on items whose targets are lists of a class name and two corners."""
    backbone = nn.Conv2d(3, 4, 8, 8)
    backbone.out_channels = 4
    anchors = AnchorGenerator(((20,),), ((1.0,),))
    pool = MultiScaleRoIAlign(["0"], 2, 1)
    network = FasterRCNN(backbone, len(CLASSES) + 1, HEIGHT, WIDTH, rpn_anchor_generator=anchors, box_roi_pool=pool)
    targets = [
        {
            "boxes": torch.tensor([box for _, box in item.target], dtype=torch.float32).reshape(-1, 4),
            "labels": torch.tensor([CLASSES.index(name) + 1 for name, _ in item.target], dtype=torch.int64),
        }
        for item in items
    ]
    return network, sum(network([tensor(item.rgb) for item in items], targets).values())


def element(name, box):
    corners = "".join(f"<{key}>{number}</{key}>" for key, number in zip(CORNERS, box, strict=True))
    return f"\t<object><name>{name}</name><difficult>0</difficult><bndbox>{corners}</bndbox></object>\n"


def change(make):
    return assign("written", lambda sample: make(sample.written))


def replace(old, new):
    return change(lambda text: text.replace(old.encode(), new.encode(), 1))


def extra(name, box):
    return replace("</annotation>", element(name, box) + "</annotation>")


def saved_in(encoding, declared=None):
    declaration = f'<?xml version="1.0" encoding="{declared or encoding}"?>'
    return change(lambda text: (declaration + text.decode().replace("pets", "pâtés")).encode(encoding))


def background(sample):
    sample.written, sample.truth = b"<annotation><size><width>64</width><height>48</height></size></annotation>", []


def in_capitals(sample):
    name = sample.truth[0][0]
    replace(name, name.upper())(sample)


def in_list(name, rule, make):
    return Fault(name, rule, Harm.CRASH, Cure.KEEP, rewrite(TRAIN, make), whole=True)


class Voc(Layout):
    name = "voc"
    flags = ("--classes", ",".join(CLASSES))
    faults = [
        *few_file_faults(),
        ROTATED,
        Fault("missing-image", "missing-file", Harm.CRASH, Cure.DROP, assign("image", lambda _: None)),
        Fault("missing-xml", "missing-label-file", Harm.CRASH, Cure.DROP, change(lambda _: None)),
        Fault("cut-xml", "malformed-label-file", Harm.CRASH, Cure.DROP, change(lambda text: text[:150])),
        Fault("ampersand", "malformed-label-file", Harm.CRASH, Cure.DROP, replace("pets", "cats & dogs")),
        Fault("picture-halved", "declared-size", Harm.MISREAD, Cure.DROP, assign("image", halved)),
        Fault("unknown-class", "unknown-class", Harm.LOSS, Cure.DROP, extra("cow", [1, 1, 9, 9])),
        Fault("class-in-capitals", "unknown-class", Harm.LOSS, Cure.KEEP, in_capitals),
        Fault("empty-box", "empty-box", Harm.LOSS, Cure.KEEP, extra("cat", [5, 5, 5, 9])),
        Fault("decimal-comma", "malformed-annotation", Harm.CRASH, Cure.DROP, extra("cat", ["5,5", 5, 9, 9])),
        Fault("box-outside", "box-outside-image", Harm.MISREAD, Cure.DROP, replace(">54<", ">154<")),
        Fault("gbk", "encoding", Harm.CRASH, Cure.KEEP, saved_in("gb18030")),
        Fault("false-utf-16", "encoding", Harm.CRASH, Cure.KEEP, saved_in("utf-8", "utf-16")),
        Fault("false-utf-8", "encoding", Harm.CRASH, Cure.KEEP, saved_in("utf-16", "utf-8")),
        in_list("list-with-mark", "byte-order-mark", with_bom),
        in_list("blank-line", "voc-list-line", lambda text: text + b"\n"),
        in_list("extensions", "voc-list-line", lambda text: text.replace(b"\n", b".jpg\n")),
        oddity("list-with-crlf", rewrite(TRAIN, with_crlf), whole=True),
        oddity("mark-and-crlf", change(lambda text: with_bom(with_crlf(text)))),
        oddity("utf-16", saved_in("utf-16")),
        oddity("latin-1", saved_in("iso-8859-1")),
        oddity("decimals", replace(">54<", "> 54.0 <")),
        oddity("background", background),
    ]

    def truth(self, number):
        return objects_of(number)

    def written(self, sample):
        size = f"<size><width>{WIDTH}</width><height>{HEIGHT}</height></size>"
        objects = "".join(element(name, box) for name, box in sample.truth)
        return f"<annotation>\n\t<folder>pets</folder>{size}\n{objects}</annotation>\n".encode()

    def render(self, samples):
        files = {}
        for name, splits in {"train": ["train"], "val": ["val"], "trainval": SPLITS}.items():
            ids = "".join(f"{sample.stem}\n" for sample in samples if sample.split in splits)
            files[f"{TREE}/ImageSets/Main/{name}.txt"] = ids.encode()
        for sample in samples:
            files |= sample.files(f"{TREE}/JPEGImages") | {f"{TREE}/Annotations/{sample.stem}.xml": sample.written}
        return files

    def load(self, root):
        items = []
        for split in SPLITS:
            for image, target in each(VOCDetection(root, image_set=split)):
                objects = target["annotation"].get("object", [])
                read = [(one["name"], [int(float(one["bndbox"][key])) for key in CORNERS]) for one in objects]
                items.append(Item(split, np.asarray(image), read))
        each(VOCDetection(root, image_set="trainval"))
        return items

    def loss(self, root, items):
        return detection_loss(items)
