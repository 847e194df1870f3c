"""Class folders, read by torchvision's ImageFolder."""

import numpy as np
from image_faults import file_faults
from model import CLASSES, SPARE_PICTURE, SPLITS, Cure, Fault, Harm, Item, Layout, add_file, move, oddity
from pictures import encode, picture
from torchvision.datasets import ImageFolder
from training import classification_loss, each

SPARE = encode(picture(SPARE_PICTURE))
APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        " + bytes(58)


def stray(name, rule, harm, path, data):
    return Fault(name, rule, harm, Cure.KEEP, add_file(path, data), whole=True)


class Folders(Layout):
    name = "folders"
    faults = [
        *file_faults(),
        stray("macos-companion", "not-an-image", Harm.CRASH, "train/ant/._p00.jpg", APPLE_DOUBLE),
        stray("imageless-folder", "folder-is-no-class", Harm.CRASH, "train/new/.DS_Store", b"Bud1"),
        Fault(
            "folder-of-notes",
            "folder-is-no-class",
            Harm.CRASH,
            Cure.BY_HAND,
            add_file("train/notes/todo.md", b"more bees\n"),
            whole=True,
        ),
        stray("hidden-class", "folder-is-no-class", Harm.LOSS, "train/.ipynb_checkpoints/a.jpg", SPARE),
        stray("hidden-image", "hidden-image", Harm.MISREAD, "train/bee/.ipynb_checkpoints/a.jpg", SPARE),
        Fault("class-renamed", "split-classes", Harm.MISREAD, Cure.BY_HAND, move("val/ant", "val/wasp"), whole=True),
        oddity("file-among-classes", add_file("train/.DS_Store", b"\x00\x00\x00\x01Bud1"), whole=True),
        oddity("upper-case-extension", lambda sample: setattr(sample, "suffix", ".JPG")),
    ]

    def render(self, samples):
        files = {}
        for sample in samples:
            files |= sample.files(f"{sample.split}/{CLASSES[sample.written]}")
        return files

    def load(self, root):
        return [
            Item(split, np.asarray(image), label)
            for split in SPLITS
            for image, label in each(ImageFolder(root / split))
        ]

    def loss(self, root, items):
        return classification_loss(items)
