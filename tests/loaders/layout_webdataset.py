"""Tar shards, read by the webdataset library."""

import io
import tarfile

import numpy as np
import webdataset
from image_faults import jpeg_faults
from model import CLASSES, SPLITS, Cure, Fault, Harm, Item, Layout, assign, oddity, rewrite
from training import classification_loss

SHARD = "train-000.tar"
LAST = SPLITS["train"][-1]


def member(suffix, data):
    return lambda sample: sample.written.update({suffix: data})


def member_twice(sample):
    sample.beside[sample.stem + ".cls"] = b"0"


def at_last_sample(name, harm, change, loses=(LAST,)):
    """Plants `change(shard, offset)`, where the shard's last sample starts at `offset`."""

    def damage(data):
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            return change(data, archive.getmember(f"p{LAST}.jpg").offset)

    return Fault(name, "tar-damaged", harm, Cure.KEEP, rewrite(SHARD, damage), whole=True, loses=loses)


def pack(members):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, data in members:
            if data is not None:
                header = tarfile.TarInfo(name)
                header.size = len(data)
                archive.addfile(header, io.BytesIO(data))
    return stream.getvalue()


class WebDataset(Layout):
    name = "webdataset"
    flags = ("--num-classes", str(len(CLASSES)))
    faults = [
        *jpeg_faults(),
        Fault("no-image", "tar-fields", Harm.CRASH, Cure.DROP, assign("image", lambda _: None)),
        Fault("no-label", "tar-fields", Harm.CRASH, Cure.DROP, member(".cls", None)),
        Fault("member-twice", "tar-fields", Harm.CRASH, Cure.DROP, member_twice),
        Fault("dot-in-name", "tar-fields", Harm.CRASH, Cure.DROP, assign("suffix", lambda _: ".v2.jpg")),
        Fault("label-word", "tar-bad-member", Harm.CRASH, Cure.DROP, member(".cls", b"bee")),
        Fault("cut-json", "tar-bad-member", Harm.CRASH, Cure.DROP, member(".json", b'{"camera": ')),
        Fault("label-too-high", "label-out-of-range", Harm.LOSS, Cure.DROP, member(".cls", b"3")),
        at_last_sample("cut-in-data", Harm.CRASH, lambda data, at: data[: at + 700]),
        at_last_sample("cut-at-header", Harm.MISREAD, lambda data, at: data[:at]),
        at_last_sample("cut-in-header", Harm.MISREAD, lambda data, at: data[: at + 100]),
        at_last_sample("joined-by-cat", Harm.MISREAD, lambda data, at: data[:at] + bytes(1024) + data[at:], loses=()),
        oddity("upper-case-extension", assign("suffix", lambda _: ".JPG")),
        oddity("label-with-line-break", lambda sample: member(".cls", b"%d\n" % sample.truth)(sample)),
    ]

    def written(self, sample):
        return {".cls": b"%d" % sample.truth, ".json": b'{"camera": "a"}'}

    def render(self, samples):
        members = {split: [] for split in SPLITS}
        for sample in samples:
            labels = [(sample.stem + suffix, data) for suffix, data in sample.written.items()]
            members[sample.split] += [(sample.name, sample.image), *labels, *sample.beside.items()]
        return {f"{split}-000.tar": pack(members[split]) for split in SPLITS}

    def load(self, root):
        items = []
        for split in SPLITS:
            shards = [str(path) for path in sorted(root.glob(f"{split}-*.tar"))]
            dataset = webdataset.WebDataset(shards, shardshuffle=False).decode("pil").to_tuple("jpg", "cls", "json")
            items += [Item(split, np.asarray(image), label) for image, label, _ in dataset]
        return items

    def loss(self, root, items):
        return classification_loss(items)
