"""COCO files, read by CocoDetection and pycocotools, and trained with a tiny RetinaNet."""

import json

import numpy as np
import torch
from image_faults import few_file_faults
from layout_masks import ROTATED
from model import CLASSES, SPLITS, Cure, Fault, Harm, Item, Layout, as_utf16, assign, oddity, rewrite, with_bom
from pictures import HEIGHT, WIDTH, encode, picture
from pycocotools.cocoeval import COCOeval
from torch import nn
from torchvision.datasets import CocoDetection, wrap_dataset_for_transforms_v2
from torchvision.models.detection import RetinaNet
from torchvision.models.detection.anchor_utils import AnchorGenerator
from training import each, tensor

TRAIN = "annotations/instances_train.json"


def annotation(number, image, category, box):
    x, y, w, h = box
    outline = [x, y, x + w, y, x + w, y + h, x, y + h]
    fields = {"bbox": list(box), "area": w * h, "iscrowd": 0, "segmentation": [outline]}
    return {"id": number, "image_id": image, "category_id": category, **fields}


def first(**fields):
    return lambda sample: sample.written["annotations"][0].update(fields)


def without(field):
    return lambda sample: sample.written["annotations"][0].pop(field)


def record(make):
    return lambda sample: sample.written["image"].update(make(sample))


def extra(box, image=None):
    def plant(sample):
        owner = image or sample.written["image"]["id"]
        sample.written["annotations"].append(annotation(1000 + sample.number, owner, 1, box))

    return plant


def id_twice(sample):
    one, other = sample.written["annotations"]
    other["id"] = one["id"]


def image_id_as_text(sample):
    first(image_id=str(sample.written["image"]["id"]))(sample)


def halved(sample):
    return encode(picture(sample.number).reduce(2))


def background(sample):
    sample.written["annotations"], sample.truth = [], []


def evaluate(coco):
    """Scores the ground truth against itself, as the end of an epoch would score the model."""
    keys = ["image_id", "category_id", "bbox"]
    results = [{key: one[key] for key in keys} | {"score": 1} for one in coco.dataset["annotations"]]
    COCOeval(coco, coco.loadRes(results), "bbox").evaluate()


class Coco(Layout):
    name = "coco"
    faults = [
        *few_file_faults(),
        ROTATED,
        Fault("missing-image", "missing-file", Harm.CRASH, Cure.DROP, assign("image", lambda _: None)),
        Fault("path-case", "path-spelling", Harm.CRASH, Cure.KEEP, record(lambda s: {"file_name": s.name.upper()})),
        Fault("picture-halved", "declared-size", Harm.MISREAD, Cure.DROP, assign("image", halved)),
        Fault("id-twice", "coco-id", Harm.MISREAD, Cure.KEEP, id_twice),
        Fault("no-id", "coco-id", Harm.CRASH, Cure.KEEP, without("id")),
        Fault("image-id-as-text", "coco-id", Harm.CRASH, Cure.KEEP, image_id_as_text),
        Fault("unknown-image", "coco-unknown-image", Harm.CRASH, Cure.KEEP, extra([1, 1, 9, 9], image=999)),
        Fault("unknown-category", "unknown-class", Harm.LOSS, Cure.DROP, first(category_id=9)),
        Fault("no-area", "coco-missing-field", Harm.CRASH, Cure.KEEP, without("area")),
        Fault("no-iscrowd", "coco-missing-field", Harm.CRASH, Cure.KEEP, without("iscrowd")),
        Fault("no-box", "malformed-annotation", Harm.CRASH, Cure.DROP, without("bbox")),
        Fault("empty-box", "empty-box", Harm.LOSS, Cure.KEEP, extra([5, 5, 0, 9])),
        Fault("nan-box", "non-finite-number", Harm.LOSS, Cure.DROP, first(bbox=[5, 5, float("nan"), 9])),
        Fault("box-outside", "box-outside-image", Harm.MISREAD, Cure.DROP, first(bbox=[50, 30, 40, 40])),
        Fault("no-polygon", "coco-segmentation", Harm.CRASH, Cure.DROP, first(segmentation=[])),
        Fault("flat-polygon", "coco-segmentation", Harm.CRASH, Cure.DROP, first(segmentation=[5, 5, 20, 5, 20, 20])),
        Fault(
            "long-rle",
            "coco-segmentation",
            Harm.CRASH,
            Cure.DROP,
            first(segmentation={"size": [HEIGHT, WIDTH], "counts": [10, WIDTH * HEIGHT]}),
        ),
        Fault("bom", "byte-order-mark", Harm.CRASH, Cure.KEEP, rewrite(TRAIN, with_bom), whole=True),
        Fault("utf-16", "encoding", Harm.CRASH, Cure.KEEP, rewrite(TRAIN, as_utf16), whole=True),
        Fault("cut-file", "coco-file", Harm.CRASH, Cure.BY_HAND, rewrite(TRAIN, lambda data: data[:-300]), whole=True),
        oddity("background", background),
    ]

    def truth(self, number):
        """The category, the box and the mask's area of each object."""
        boxes = [[2 + number, 4, 20, 16], [30, 24 - number, 24, 20]]
        return [((number + index) % len(CLASSES) + 1, box, box[2] * box[3]) for index, box in enumerate(boxes)]

    def written(self, sample):
        image = sample.number + 1
        objects = [annotation(2 * image + n, image, kind, box) for n, (kind, box, _) in enumerate(sample.truth)]
        return {"image": {"id": image, "width": WIDTH, "height": HEIGHT}, "annotations": objects}

    def render(self, samples):
        files = {}
        for split in SPLITS:
            own = [sample for sample in samples if sample.split == split]
            document = {
                "info": {},
                "categories": [{"id": index + 1, "name": name} for index, name in enumerate(CLASSES)],
                "images": [{"file_name": sample.name, **sample.written["image"]} for sample in own],
                "annotations": [one for sample in own for one in sample.written["annotations"]],
            }
            files[f"annotations/instances_{split}.json"] = json.dumps(document).encode()
            for sample in own:
                files |= sample.files(split)
        return files

    def load(self, root):
        items = []
        for split in SPLITS:
            dataset = CocoDetection(root / split, str(root / f"annotations/instances_{split}.json"))
            wrapped = wrap_dataset_for_transforms_v2(dataset, target_keys=["boxes", "labels", "masks"])
            for image, target in each(wrapped):
                objects = []
                if "boxes" in target:
                    for label, box, mask in zip(target["labels"], target["boxes"], target["masks"], strict=True):
                        left, top, right, bottom = box.tolist()
                        sides = [left, top, right - left, bottom - top]
                        objects.append((int(label), [int(n) if n % 1 == 0 else n for n in sides], int(mask.sum())))
                items.append(Item(split, np.asarray(image), objects, target))
            evaluate(dataset.coco)
        return items

    def loss(self, root, items):
        """Not Faster R-CNN, since a NaN box can kill the whole process in its roi_align."""
        backbone = nn.Conv2d(3, 4, 8, 8)
        backbone.out_channels = 4
        anchors = AnchorGenerator(((20,),), ((1.0,),))
        network = RetinaNet(backbone, len(CLASSES) + 1, HEIGHT, WIDTH, anchor_generator=anchors)
        nothing = {"boxes": torch.zeros(0, 4), "labels": torch.zeros(0, dtype=torch.int64)}
        targets = [{key: item.raw.get(key, empty) for key, empty in nothing.items()} for item in items]
        return network, sum(network([tensor(item.rgb) for item in items], targets).values())
