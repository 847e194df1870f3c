"""A healthy random YOLO dataset for detection, segmentation, pose or oriented boxes."""

import dataclasses
import io
import json

import numpy as np
from differential import Seen, Trial, picture
from model import Link
from PIL import Image

TASK_FLAGS = {"detect": "detection", "segment": "segmentation", "pose": "pose", "obb": "obb"}
CLASSES = ["ant", "bee", "cat"]
MIRROR = [0, 2, 1]
# For each way to arrange a split: the folder of its images, and that of its labels.
ARRANGEMENTS = [
    ("images/{}", "labels/{}"),
    ("images/{}", "labels/{}"),
    ("{}/images", "{}/labels"),
    ("data/images/{}2017", "data/labels/{}2017"),
    ("{}", "{}"),
    ("images/all/images/{}", "images/all/labels/{}"),
    (".data/images/{}", ".data/labels/{}"),
]
STEMS = ["n{}", "n{}", "a b n{}", "n{}.v2", "écran n{}", "n{} [1]", "n{}_jpg.rf.0a", "images n{}", "#n{}", "__n{}"]
SUBFOLDERS = ["", "", "", "cam/", "a.b/", "day 1/cam/", "labels/", "__x/", "[1]/", "Images/"]
FORMATS = {"png": "PNG", "PNG": "PNG", "jpg": "JPEG", "JPEG": "JPEG", "bmp": "BMP", "webp": "WEBP", "tif": "TIFF"}


class RootedTrial(Trial):
    """In its text files, ROOT stands for the dataset's absolute path."""

    task = "detect"

    def write(self, root):
        for name, data in self.files.items():
            if isinstance(data, str):
                self.files[name] = data.replace("ROOT", str(root))
        super().write(root)
        # Findings name a file outside the dataset by the link to it, or else by its absolute path.
        store = f"{root.parent}/store/" if "val.txt" in self.files else ""
        self.meant = [(path.replace("../store/", store), seen) for path, seen in self.meant]


@dataclasses.dataclass
class Photo:
    number: int
    split: str
    path: str
    label_path: str
    rows: list  # What is meant.
    text: str | bytes | Link | None  # What is written.
    image: bytes | Link | None

    def rename(self, extension):
        self.path = f"{self.path.rpartition('.')[0]}.{extension}"

    def pixels(self, mode="RGB"):
        return Image.open(io.BytesIO(picture(self.number))).convert(mode)


def as_text(rows):
    return "".join(" ".join(f"{number:g}" for number in row) + "\n" for row in rows)


def box_around(polygon):
    xs, ys = polygon[::2], polygon[1::2]
    return [(min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, max(xs) - min(xs), max(ys) - min(ys)]


def describe(rows):
    """Ultralytics merges equal rows, and may reorder the others."""
    return repr(sorted({tuple(round(float(number) + 1e-5, 3) for number in row) for row in rows}))


def with_mirror_image(row):
    """A row of a pose, followed by its keypoints in the order that they have in a flipped picture."""
    return [*row, *np.reshape(row[5:], (len(MIRROR), -1))[MIRROR].ravel()]


class Draft:
    """A healthy dataset, which quirks and faults then change."""

    def __init__(self, rng):
        self.rng = rng
        self.task = rng.choice(["detect", "detect", "segment", "pose", "obb"])
        self.names_task = rng.random() < 0.4
        self.files = {}
        self.yaml_name = rng.choice(["data.yaml", "data.yaml", "insects.yaml", "dataset.yml"])
        self.keys = {"names": rng.choice([str(CLASSES), json.dumps(dict(enumerate(CLASSES)))])}
        if self.task == "pose":
            self.keys |= {"kpt_shape": "[3, 3]", "flip_idx": str(MIRROR)}
        self.yaml_change = self.list_change = lambda text: text
        self.line_of = lambda path: f"./{path}"
        self.listed = {split for split in ("train", "val") if rng.random() < 0.2}
        self.arrangement = rng.choice(ARRANGEMENTS)
        self.photos = []
        for split in ["train", "val", "test"][: rng.choice([2, 2, 3])]:
            self.keys[split] = self.folder(split)
            for _ in range(rng.randint(2, 4)):
                self.add_photo(split)
        self.spare = rng.sample(self.photos, len(self.photos))

    def folder(self, split):
        return self.arrangement[0].format(split)

    def shape(self):
        x, y = (self.rng.randrange(30, 70) / 100 for _ in range(2))
        w, h = (self.rng.randrange(5, 25) / 100 for _ in range(2))
        if self.task == "segment":
            return [x - w, y, x, y - h, x + w, y, x + w, y + h, x, y + h][: self.rng.choice([6, 8, 10])]
        if self.task == "obb":
            return [x - w, y, x, y - h, x + w, y, x, y + h]
        return [x, y, w, h, *([x, y, 2, x - w / 2, y, 1, 0, 0, 0] if self.task == "pose" else [])]

    def add_photo(self, split):
        rng, number = self.rng, len(self.photos)
        name = rng.choice(SUBFOLDERS) + rng.choice(STEMS).format(number)
        extension = rng.choice(list(FORMATS))
        images, labels = (folder.format(split) for folder in self.arrangement)
        rows = [[(number + index) % len(CLASSES), *self.shape()] for index in range(rng.randint(1, 3))]
        image = picture(number, FORMATS[extension])
        path, label_path = f"{images}/{name}.{extension}", f"{labels}/{name}.txt"
        self.photos.append(Photo(number, split, path, label_path, rows, as_text(rows), image))
        return self.photos[-1]

    def victim(self):
        """A photo that nothing has changed yet."""
        return self.spare.pop() if self.spare else self.add_photo("train")

    def finish(self):
        trial = RootedTrial(flags=["--task", TASK_FLAGS[self.task]] if self.names_task else [])
        trial.task = self.task
        for photo in self.photos:
            written = {photo.path: photo.image, photo.label_path: photo.text}
            trial.files |= {path: data for path, data in written.items() if data is not None}
            rows = map(with_mirror_image, photo.rows) if self.task == "pose" else photo.rows
            trial.meant.append((photo.path, Seen(photo.split, photo.number, describe(rows))))
        for split in sorted(self.listed):
            lines = [self.line_of(photo.path) + "\n" for photo in self.photos if photo.split == split]
            trial.files[f"{split}.txt"] = self.list_change("".join(lines))
            self.keys[split] = f"{split}.txt"
        trial.files[self.yaml_name] = self.yaml_change("".join(f"{key}: {text}\n" for key, text in self.keys.items()))
        trial.files |= self.files
        return trial
