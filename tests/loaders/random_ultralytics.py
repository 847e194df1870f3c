"""Random YOLO datasets for detection, segmentation, pose and oriented boxes, loaded by Ultralytics."""

import contextlib
import dataclasses
import io
import json
import operator
import os
import random
import re
from unittest import mock

import numpy as np
import pictures
from differential import SIDE, Seen, Subject, Trial, picture
from model import Link
from PIL import Image
from ultralytics.cfg import get_cfg
from ultralytics.data import YOLODataset, build_yolo_dataset, utils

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


QUIRKS, FAULTS = {}, {}


def quirk(function):
    """Registers a change that is meant to be harmless. Whether it is, the loader decides."""
    QUIRKS[function.__name__] = function
    return function


def fault(function):
    FAULTS[function.__name__] = function
    return function


def change_text(draft, changes):
    photo = draft.victim()
    photo.text = draft.rng.choice(changes)(photo.text)


def set_key(draft, choices):
    key, value = draft.rng.choice(choices)
    draft.keys[key] = value


@quirk
def background(draft):
    photo = draft.victim()
    photo.rows, photo.text = [], draft.rng.choice([None, "", "\n", " \n"])


@quirk
def odd_label_text(draft):
    change_text(
        draft,
        [
            lambda text: text.replace("\n", "\r\n"),
            lambda text: text.replace("\n", "\r"),
            lambda text: text.replace(" ", "\t"),
            lambda text: text.replace(" ", "  ").replace("\n", " \n"),
            lambda text: "\n" + text.replace("\n", "\n\n"),
            lambda text: text.replace(" 0.", " ."),
            lambda text: text.replace(" 0.", " +0."),
            lambda text: text.replace(" ", ".0 ", 1),
            lambda text: text.replace(" ", "e0 ", 2),
            lambda text: text + text,
            str.rstrip,
        ],
    )


@quirk
def shape_at_the_edge(draft):
    photo = draft.victim()
    shapes = {
        "detect": [[0.5, 0.5, 1, 1], [0.5, 0.5, 1.01, 0.2], [0.95, 0.5, 0.3, 0.2], [0.5, 0.5, 0, 0.2]],
        "segment": [[0, 0, 1, 0, 1, 1], [0.2, 0.2, 0.8, 0.3, 0.5, 1], [-0.05, 0.1, 0.5, 0.1, 0.5, 0.6]],
        "obb": [[-0.05, 0.3, 0.2, 0.1, 0.4, 0.3, 0.2, 0.5]],
        "pose": [[0.5, 0.5, 1, 1, 1.01, 1, 2, -0.01, 0, 1, 0, 0, 0]],
    }
    photo.rows.append([0, *draft.rng.choice(shapes[draft.task])])
    photo.text = as_text(photo.rows)


@quirk
def polygons_for_a_detector(draft):
    if draft.task == "detect":
        draft.names_task = True
        photo, polygon = draft.victim(), [0.1, 0.2, 0.7, 0.1, 0.6, 0.9, 0.2, 0.5]
        photo.rows, photo.text = [[1, *box_around(polygon)]], as_text([[1, *polygon]])


@quirk
def odd_picture(draft):
    photo = draft.victim()
    exif = Image.Exif()
    exif[0x0112] = draft.rng.randint(2, 8)
    wide = photo.pixels().resize((2 * SIDE, SIDE))
    extension, image, kind, options = draft.rng.choice(
        [
            ("png", photo.pixels("L"), "PNG", {}),
            ("png", photo.pixels("RGBA"), "PNG", {}),
            ("png", photo.pixels("P"), "PNG", {}),
            ("png", photo.pixels("L"), "TIFF", {}),
            ("TIF", photo.pixels("L"), "TIFF", {}),
            ("jpg", photo.pixels("CMYK"), "JPEG", {}),
            ("jpg", photo.pixels(), "PNG", {}),
            ("jp2", photo.pixels(), "JPEG2000", {}),
            ("dng", photo.pixels(), "TIFF", {}),
            ("jpg", wide, "JPEG", {"exif": exif}),
            ("png", wide, "PNG", {"exif": exif}),
            ("webp", wide, "WEBP", {"exif": exif}),
            ("mpo", wide, "MPO", {"exif": exif, "save_all": True, "append_images": [wide]}),
        ]
    )
    photo.rename(extension)
    photo.image = pictures.encode(image, kind, **options)


@quirk
def other_channels(draft):
    channels = draft.rng.choice([1, 2, 4, 5])
    draft.keys["channels"] = channels
    for photo in draft.photos:
        grey = photo.pixels("L")
        photo.rename("tiff")
        photo.image = pictures.encode(grey, "TIFF", save_all=True, append_images=[grey] * (channels - 1))


@quirk
def skipped_extension(draft):
    photo = draft.victim()
    extension, kind = draft.rng.choice([("jfif", "JPEG"), ("gif", "GIF"), ("ppm", "PPM")])
    photo.rename(extension)
    photo.image = picture(photo.number, kind)


@quirk
def hidden_photo(draft):
    photo = draft.victim()
    photo.path, photo.label_path = (re.sub(r"/([^/]*)$", r"/.\1", path) for path in (photo.path, photo.label_path))


@quirk
def stray_file(draft):
    photo = draft.victim()
    folder, _, name = photo.path.rpartition("/")
    labels = photo.label_path.rpartition("/")[0]
    strays = {
        f"{folder}/.DS_Store": b"\0\0\0\1Bud1",
        f"{folder}/._{name}": b"\0\5\26\7",
        f"{folder}/Thumbs.db": b"\xd0\xcf",
        f"{folder}/.ipynb_checkpoints/{name}": picture(photo.number),
        f"{folder}/empty": None,
        f"{folder}/{name.rpartition('.')[0]}.gif": picture(500, "GIF"),
        f"{labels}/classes.txt": "\n".join(CLASSES),
        f"{labels}/gone.txt": photo.text,
        "README.md": "# Insects\n",
        "args.yaml": "task: detect\nval: true\nname: run\n",
    }
    path = draft.rng.choice(list(strays))
    draft.files[path] = strays[path]


@quirk
def linked_files(draft):
    photo = draft.victim()
    draft.files |= {f"../blobs/{photo.number}": photo.image, f"../blobs/label{photo.number}": photo.text}
    photo.image = Link("../" * (photo.path.count("/") + 1) + f"blobs/{photo.number}")
    photo.text = Link("../" * (photo.label_path.count("/") + 1) + f"blobs/label{photo.number}")


@quirk
def odd_keys(draft):
    train = draft.folder("train")
    set_key(
        draft,
        [
            ("nc", len(CLASSES)),
            ("path", "ROOT"),
            ("path", "."),
            ("path", ""),
            ("train", f"./{train}/"),
            ("train", f"../{train}"),
            ("train", f"ROOT/{train}"),
            ("train", f"[{train}]"),
            ("roboflow", "{version: 1}"),
            ("flip_idx", "[0, -1, -2]"),
        ],
    )


@quirk
def odd_yaml_text(draft):
    draft.yaml_change = draft.rng.choice(
        [
            lambda text: "\ufeff" + text,
            lambda text: "---\n# Insects\n" + text.replace("\n", "\r\n"),
            lambda text: text.replace("val:", "validation:"),
        ]
    )


@quirk
def odd_list(draft):
    draft.listed.add("train")
    draft.line_of = draft.rng.choice([draft.line_of, "ROOT/{}".format, "ROOT//{}".format])
    draft.list_change = draft.rng.choice(
        [
            lambda text: text,
            lambda text: text.replace("\n", "\r\n"),
            lambda text: text.replace("\n", "\n\n"),
            lambda text: "# The first batch\n" + text,
            lambda text: f" {text.rstrip()} ",
        ]
    )


@quirk
def split_in_a_store(draft):
    """The validation split lies outside the dataset's folder, and is listed or reached through a link."""
    images, labels = (folder.format("val") for folder in draft.arrangement)
    if any(photo.path.startswith("../") or isinstance(photo.image, Link) for photo in draft.photos):
        return
    # A link cannot take the place of a folder that holds something else.
    others = [
        *draft.files,
        *(path for photo in draft.photos if photo.split != "val" for path in (photo.path, photo.label_path)),
    ]
    if any(path.startswith((f"{images}/", f"{labels}/")) for path in others):
        return
    kept_outside = [photo for photo in draft.photos if photo.split == "val"]
    draft.spare = [photo for photo in draft.spare if photo.split != "val"]
    for photo in kept_outside:
        photo.path, photo.label_path = f"../store/{photo.path}", f"../store/{photo.label_path}"
    if "val" not in draft.listed:
        draft.files[images] = Link("../" * (images.count("/") + 1) + f"store/{images}")
        if labels != images and draft.rng.random() < 0.5:
            draft.files[labels] = Link("../" * (labels.count("/") + 1) + f"store/{labels}")


@fault
def wrong_number(draft):
    photo = draft.victim()
    cells = [f"{number:g}" for number in photo.rows[0]]
    column, value = draft.rng.choice(
        [(0, value) for value in ["3", "-1", "-100", "255", "1.5", "bee"]]
        + [(draft.rng.randint(1, 4), value) for value in ["nan", "inf", "-inf", "17", "-3", "x", "0,5"]]
        + ([(3, "-0.005"), (4, "1.011")] if draft.task == "detect" else [])
        + ([(5, "1.01005"), (6, "-1"), (3, "-0.005")] if draft.task == "pose" else [])
    )
    cells[column] = value
    photo.text = " ".join(cells) + "\n" + as_text(photo.rows[1:])


@fault
def broken_label_text(draft):
    change_text(
        draft,
        [
            lambda text: "\ufeff" + text,
            lambda text: text + " \n" + text,
            lambda text: "# checked\n" + text,
            lambda text: text.replace(" ", ","),
            lambda text: text.replace("\n", " 0.9\n"),
            lambda text: text.replace("\n", " 0.9 7\n"),
            lambda text: text + "1\n",
            lambda text: text.encode("utf-16"),
            lambda text: text + "\0\0\0",
            lambda _: Link("gone"),
        ],
    )


@fault
def tracker_output(draft):
    if draft.task == "detect":
        for photo in draft.photos:
            photo.text = as_text([*row, 0.87, 1] for row in photo.rows) if photo.rows else photo.text


@fault
def other_kind_of_row(draft):
    draft.names_task = True
    row = "0 0.1 0.1 0.8 0.1 0.5 0.9\n" if draft.task in ("detect", "obb") else "0 0.5 0.5 0.2 0.2\n"
    change_text(draft, [lambda text: text + row] + ([] if draft.task == "detect" else [lambda _: row]))


@fault
def split_without_labels(draft):
    split, text = draft.rng.choice(["train", "val"]), draft.rng.choice([None, "", "\n"])
    draft.spare = [photo for photo in draft.spare if photo.split != split]
    for photo in draft.photos:
        photo.text = text if photo.split == split else photo.text


@fault
def misplaced_label(draft):
    photo = draft.victim()
    if draft.rng.random() < 0.5:
        photo.label_path = photo.path.rpartition(".")[0] + ".txt"
    else:
        photo.path, photo.label_path = (re.sub(r"/([^/]*)$", r"/images/\1", p) for p in (photo.path, photo.label_path))


@fault
def broken_picture(draft):
    photo = draft.victim()
    floats = Image.fromarray(np.asarray(photo.pixels("L"), np.float32))
    extension, photo.image = draft.rng.choice(
        [
            ("png", b""),
            ("png", picture(photo.number)[:-30]),
            ("png", picture(photo.number, "GIF")),
            ("png", picture(photo.number, "TGA")),
            ("png", pictures.encode(photo.pixels().resize((SIDE, 9)), "PNG")),
            ("png", Link("gone")),
            ("dng", b"<html></html>"),
            ("tif", pictures.encode(floats, "TIFF")),
            ("tif", pictures.encode(photo.pixels(draft.rng.choice(["L", "RGBA", "CMYK", "1"])), "TIFF")),
            ("tif", pictures.encode(photo.pixels(), "TIFF", save_all=True, append_images=[photo.pixels()])),
        ]
    )
    photo.rename(extension)


@fault
def shared_label(draft):
    photo, twin = draft.victim(), draft.add_photo("train")
    twin.split, twin.path, twin.text, twin.image = photo.split, photo.path, None, picture(twin.number, "JPEG")
    twin.rename("jpeg")


@fault
def wrong_key(draft):
    flips = ["[0, 2]", "[1, 3, 2]", "[0, 1, 1]", "[0, 2.0, 1]", "[[0, 0], [1, 2], [2, 1]]", "", "'0 2 1'"]
    for_pose = [("flip_idx", text) for text in flips] + [("kpt_shape", text) for text in ["[3, 2]", "[4, 3]", "3"]]
    anywhere = [
        *[("channels", text) for text in ["4", "1", "0", "rgb", "", "3.0"]],
        *[("nc", text) for text in ["2", "4", "", "three"]],
        *[("names", text) for text in ["[ant, no, cat]", "{1: ant, 2: bee, 3: cat}", "ant bee cat", "[ant"]],
        ("kpt_shape", ""),
        ("path", "/content/insects"),
        ("path", "[.]"),
        ("val", ""),
        ("val", "gone"),
        ("train", f"[../{draft.folder('train')}]"),
        ("train", f"{{first: {draft.folder('train')}}}"),
    ]
    set_key(draft, draft.rng.choice([anywhere, for_pose]) if draft.task == "pose" else anywhere)


@fault
def wrong_yaml_text(draft):
    draft.yaml_change = draft.rng.choice(
        [
            lambda text: text.replace("val:", "valid:"),
            lambda text: text.replace("val:", "val:\nvalidation:"),
            lambda text: text.replace("names:", "classes:"),
            lambda text: text.replace("\nval:", "\n\tval:"),
            lambda _: Link("gone"),
        ]
    )


@fault
def odd_split_folder(draft):
    old, new = draft.folder("train"), draft.rng.choice(["2017", "2024-01-31", "on", "images/train [v2]"])
    for photo in draft.photos:
        if photo.path.startswith(f"{old}/") and not isinstance(photo.image, Link):
            photo.path = new + photo.path.removeprefix(old)
            photo.label_path = photo.path.replace("images/train", "labels/train", 1).rpartition(".")[0] + ".txt"
        elif photo.split == "train":
            return
    draft.keys["train"] = new


@fault
def wrong_list(draft):
    draft.listed.add("train")
    draft.line_of, draft.list_change = draft.rng.choice(
        [
            ("{}".format, str),
            ("./{} ".format, str),
            ("./{} 0".format, str),
            ("./../dataset/{}".format, str),
            ("/content/{}".format, str),
            (lambda path: "./" + path.replace("/", "\\"), str),
            (draft.line_of, lambda text: "\ufeff" + text),
            (draft.line_of, lambda text: text.replace(".", "_old.", 2).replace("_old./", "./")),
            (draft.line_of, lambda text: "# caf\xe9\n".encode("latin-1") + text.encode()),
        ]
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
