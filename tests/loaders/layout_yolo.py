"""YOLO datasets for detection, segmentation and pose, read by Ultralytics and trained with its losses."""

import random
from unittest import mock

import numpy as np
from image_faults import jpeg_faults, png_faults
from layout_masks import SHARED_STEM
from model import (
    CLASSES,
    SPLITS,
    Cure,
    Fault,
    Harm,
    Item,
    Layout,
    as_utf16,
    assign,
    move,
    oddity,
    rewrite,
    with_bom,
    with_crlf,
)
from pictures import WIDTH, encode, picture, upside_down
from ultralytics.cfg import get_cfg
from ultralytics.data import YOLODataset, build_yolo_dataset, utils
from ultralytics.nn import tasks

KEYPOINTS = [2, 3]


def label_file(change):
    return assign("written", lambda sample: change(sample.written))


def column(index, value):
    """Plants a value in the first row, or removes the column."""

    def change(data):
        first, rest = data.split(b"\n", 1)
        cells = first.split()
        cells[index] = value(cells[index]) if callable(value) else value
        return b" ".join(cells).strip() + b"\n" + rest

    return label_file(change)


def dropped(name, rule, plant, cure=Cure.DROP):
    """A fault for which Ultralytics leaves the picture out and trains on."""
    return Fault(name, rule, Harm.MISREAD, cure, plant)


def in_yaml(name, rule, cure, old, new):
    return Fault(name, rule, Harm.CRASH, cure, rewrite("data.yaml", lambda data: data.replace(old, new)), whole=True)


def listed(change):
    """Gives the training split as a list of paths, and plants `change(bytes)` in that list."""

    def plant(files):
        lines = "".join(f"./{path}\n" for path in files if path.startswith("images/train/"))
        files["train.txt"] = change(lines.encode())
        files["data.yaml"] = files["data.yaml"].replace(b"images/train", b"train.txt")

    return plant


def background(sample):
    sample.written, sample.truth = None, []


def rounded(values):
    return [round(float(value), 3) for value in np.ravel(values)]


LABEL_FAULTS = [
    dropped("class-too-high", "label-out-of-range", column(0, b"3")),
    dropped("class-negative", "label-out-of-range", column(0, b"-1")),
    dropped("class-fraction", "label-type", column(0, b"1.7")),
    dropped("nan", "non-finite-number", column(1, b"nan")),
    dropped("number-missing", "malformed-annotation", column(-1, b"")),
    dropped("commas", "yolo-row-syntax", label_file(lambda data: data.replace(b" ", b",")), Cure.KEEP),
    dropped("comment", "yolo-row-syntax", label_file(lambda data: b"# checked\n" + data), Cure.KEEP),
    dropped("utf-16", "encoding", label_file(as_utf16), Cure.KEEP),
    oddity("crlf", label_file(with_crlf)),
    oddity("tabs", label_file(lambda data: data.replace(b" ", b"\t"))),
    oddity("class-float", column(0, lambda cell: cell + b".0")),
    oddity("background", background),
]


class Yolo(Layout):
    task: str
    network: type
    head: list
    extra_yaml = ""

    def shape(self, x, y, w, h):
        """The numbers that follow the class in a row."""
        return [x, y, w, h]

    def rows(self, label):
        return label["bboxes"]

    def truth(self, number):
        boxes = [(0.25 + number / 100, 0.3, 0.3, 0.4), (0.7, 0.7 - number / 100, 0.4, 0.3)]
        return [[(number + index) % len(CLASSES), *rounded(self.shape(*box))] for index, box in enumerate(boxes)]

    def written(self, sample):
        return "".join(" ".join(map(str, row)) + "\n" for row in sample.truth).encode()

    def render(self, samples):
        text = f"train: images/train\nval: images/val\nnames: [{', '.join(CLASSES)}]\n{self.extra_yaml}"
        files = {"data.yaml": text.encode()}
        for sample in samples:
            files |= sample.files(f"images/{sample.split}")
            files[f"labels/{sample.split}/{sample.stem}.txt"] = sample.written
        return files

    def settings(self):
        return get_cfg(overrides={"task": self.task, "imgsz": WIDTH})

    def load(self, root):
        with mock.patch.object(utils, "check_font"):
            data = utils.check_det_dataset(str(root / "data.yaml"), autodownload=False)
        if list(data["names"].values()) != CLASSES:
            raise ValueError(f"the classes are read as {data['names']}")
        random.seed(0)  # For the augmentation of the training split.
        np.random.seed(0)
        items = []
        for split in SPLITS:
            dataset = build_yolo_dataset(self.settings(), data[split], 4, data, mode=split)
            for index, label in enumerate(dataset.labels):
                rows = zip(label["cls"].ravel(), self.rows(label), strict=True)
                target = [[int(kind), *rounded(row)] for kind, row in rows]
                items.append(Item(split, dataset.load_image(index)[0][..., ::-1].copy(), target, dataset[index]))
        return items

    def loss(self, root, items):
        layers = {
            "nc": len(CLASSES),
            "kpt_shape": KEYPOINTS,
            "backbone": [[-1, 1, "Conv", [8, 3, 2]]] * 3,
            "head": [[[2], 1, *self.head]],
        }
        network = self.network(layers, verbose=False)
        network.args = self.settings()
        batch = YOLODataset.collate_fn([item.raw for item in items if item.split == "train"])
        batch["img"] = batch["img"] / 255
        return network, network.train().loss(batch)[0].sum()


class YoloDetect(Yolo):
    name, task, network, head = "yolo-detect", "detect", tasks.DetectionModel, ["Detect", ["nc"]]
    faults = [
        *jpeg_faults(Harm.MISREAD),
        *png_faults(Harm.MISREAD),
        *LABEL_FAULTS,
        SHARED_STEM,
        dropped("tiny-image", "tiny-image", assign("image", lambda s: encode(picture(s.number).resize((8, 6))))),
        dropped("gif-named-jpg", "yolo-image-format", assign("image", lambda s: encode(picture(s.number), "GIF"))),
        dropped("box-in-pixels", "box-units", label_file(lambda data: b"0 20 20 16 12\n" + data)),
        dropped("negative-width", "box-units", column(3, b"-0.3")),
        in_yaml("valid-for-val", "yolo-data-yaml", Cure.KEEP, b"val:", b"valid:"),
        in_yaml("wrong-nc", "yolo-data-yaml", Cure.BY_HAND, b"names:", b"nc: 2\nnames:"),
        in_yaml("another-machine", "yolo-path", Cure.KEEP, b"train:", b"path: /content/insects\ntrain:"),
        Fault(
            "list-with-backslashes",
            "yolo-list-line",
            Harm.MISREAD,
            Cure.KEEP,
            listed(lambda data: data.replace(b"/train/p00", b"\\train\\p00")),
            whole=True,
        ),
        Fault("labels-misnamed", "yolo-no-labels", Harm.CRASH, Cure.BY_HAND, move("labels/", "Labels/"), whole=True),
        # The release under test reads these three. They stay errors because 8.4.25 drops the picture.
        Fault("bom", "byte-order-mark", Harm.NONE, Cure.KEEP, label_file(with_bom)),
        Fault("bom-in-list", "byte-order-mark", Harm.NONE, Cure.KEEP, listed(with_bom), whole=True),
        Fault("spaces", "yolo-row-syntax", Harm.NONE, Cure.KEEP, label_file(lambda d: d.replace(b"\n", b"\n \n", 1))),
        oddity("bom-in-yaml", rewrite("data.yaml", with_bom), whole=True),
        oddity("list-of-paths", listed(bytes), whole=True),
        oddity("exif-rotation", assign("image", lambda sample: upside_down(sample.number))),
        oddity("roboflow-paths", rewrite("data.yaml", lambda data: data.replace(b" images", b" ../images")), True),
    ]


class YoloSegment(Yolo):
    name, task, network, head = "yolo-segment", "segment", tasks.SegmentationModel, ["Segment", ["nc", 4, 8]]
    faults = [
        *jpeg_faults(Harm.MISREAD)[:2],
        *LABEL_FAULTS,
        dropped("box-among-polygons", "yolo-row-kind", label_file(lambda data: data + b"0 0.5 0.5 0.2 0.2\n")),
        Fault("only-a-box", "yolo-row-kind", Harm.CRASH, Cure.DROP, label_file(lambda _: b"0 0.5 0.5 0.2 0.2\n")),
        dropped("polygon-in-pixels", "box-units", label_file(lambda data: data + b"0 10 10 40 10 40 30 10 30\n")),
    ]

    def shape(self, x, y, w, h):
        return [x - w / 2, y, x - w / 4, y - h / 2, x + w / 4, y - h / 2, x + w / 2, y, x, y + h / 2]

    def rows(self, label):
        return label["segments"]


class YoloPose(Yolo):
    name, task, network, head = "yolo-pose", "pose", tasks.PoseModel, ["Pose", ["nc", "kpt_shape"]]
    extra_yaml = f"kpt_shape: {KEYPOINTS}\nflip_idx: [1, 0]\n"
    faults = [
        *jpeg_faults(Harm.MISREAD)[:2],
        *LABEL_FAULTS,
        dropped("keypoint-outside", "keypoint-outside-image", column(5, b"1.2")),
        dropped("keypoint-negative", "keypoint-outside-image", column(5, b"-1")),
        dropped("no-keypoints", "malformed-annotation", label_file(lambda data: data + b"0 0.5 0.5 0.2 0.2\n")),
        in_yaml("short-flip-idx", "yolo-data-yaml", Cure.BY_HAND, b"[1, 0]", b"[0]"),
    ]

    def shape(self, x, y, w, h):
        return [x, y, w, h, x - w / 4, y, 2, x + w / 4, y, 1]

    def rows(self, label):
        return [[*box, *points.ravel()] for box, points in zip(label["bboxes"], label["keypoints"], strict=True)]
