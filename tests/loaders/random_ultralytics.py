"""Random YOLO datasets, as Ultralytics loads them."""

import contextlib
import operator
import os
import random
import re
from unittest import mock

import numpy as np
from differential import SIDE, Seen, Subject
from ultralytics.cfg import get_cfg
from ultralytics.data import YOLODataset, build_yolo_dataset, utils
from yolo_changes import FAULTS, QUIRKS
from yolo_draft import (
    CLASSES,
    Draft,
    describe,
)


class Ultralytics(Subject):
    name = "ultralytics"
    exceptions = {
        "byte-order-mark": "8.4.190 reads past the mark, and 8.4.25 drops the image.",
        "yolo-row-syntax": "8.4.190 passes over a line of spaces, and 8.4.25 drops the image.",
        "yolo-list-line": "8.4.190 follows ./../ in a list, and 8.4.25 mangles it.",
        "yolo-brackets": "8.4.190 escapes brackets in a folder's path, and 8.4.25 finds no images.",
        "yolo-channels": "8.4.190 converts a TIFF to 1 or 3 channels, and 8.4.25 crashes on it.",
        "yolo-image-format": "8.4.190 converts a grey or RGBA TIFF to RGB, and 8.4.25 crashes on it.",
    }

    def generate(self, rng):
        draft = Draft(rng)
        names = rng.sample(list(QUIRKS), rng.randint(0, 3))
        names += rng.sample(list(FAULTS), rng.choice([0, 0, 1, 1]))
        for name in names:
            (QUIRKS | FAULTS)[name](draft)
        trial = draft.finish()
        trial.oddities = [draft.task, *names]
        return trial

    def load(self, root, trial):
        (yaml,) = (path for path in root.glob("*.y*ml") if path.name != "args.yaml")
        # Training starts in the dataset's folder, which is what a relative path asks for.
        with contextlib.chdir(root), mock.patch.object(utils, "check_font"):
            data = utils.check_det_dataset(str(yaml), autodownload=False)
            if list(data["names"].values()) != CLASSES:
                raise ValueError(f"the classes are read as {data['names']}")
            splits = ["train", "val", *(["test"] if data.get("test") else [])]
            return [seen for split in splits for seen in self.load_split(data, split, trial.task)]

    def load_split(self, data, split, task):
        random.seed(0)  # For the augmentation.
        np.random.seed(0)
        settings = get_cfg(overrides={"task": task, "imgsz": SIDE, "fliplr": 1.0, "mosaic": 0.0})
        dataset = build_yolo_dataset(settings, data[split], 4, data, mode="train" if split == "train" else "val")
        batch = YOLODataset.collate_fn([dataset[index] for index in range(len(dataset))])["img"]
        # The model's first layer is built for this many channels, and pixels are divided by 255.
        if batch.shape[1] != operator.index(data["channels"]) or batch.numpy().dtype != np.uint8:
            raise ValueError(f"the batch is {batch.dtype} of {batch.shape}")
        if split != "test" and not any(len(label["cls"]) for label in dataset.labels):
            raise ValueError(f"{split} has no object to learn from or to score")
        for label in dataset.labels:
            number = int(re.findall(r"n(\d+)", os.path.basename(label["im_file"]))[0])
            yield Seen(split, number, describe(self.rows(label, task, data)))

    @staticmethod
    def rows(label, task, data):
        for index, kind in enumerate(label["cls"].ravel()):
            if task in ("segment", "obb"):
                yield [kind, *label["segments"][index].ravel()]
            elif task == "pose":
                points = label["keypoints"][index]
                yield [kind, *label["bboxes"][index], *points.ravel(), *points[data["flip_idx"]].ravel()]
            else:
                yield [kind, *label["bboxes"][index]]


SUBJECT = Ultralytics()
