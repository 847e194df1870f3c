"""The quirks and faults that change a healthy random YOLO dataset."""

import re

import numpy as np
import pictures
from differential import SIDE, picture
from model import Link
from PIL import Image
from yolo_draft import CLASSES, as_text, box_around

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
