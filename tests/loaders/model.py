"""What every layout shares: samples whose truth is known, faults to plant, and what a loader makes of them."""

import copy
import dataclasses
import enum
from collections.abc import Callable
from typing import Any

import numpy as np
import pictures

CLASSES = ["ant", "bee", "cat"]
SPLITS = {"train": range(12), "val": range(12, 18)}
SPARE_PICTURE = 19
# Faults go to these samples. The others keep every class in both splits, and the end of a shard free to be cut.
VICTIMS = [*range(3, 11), 15, 16]


class Harm(enum.Enum):
    """The first thing that goes wrong in training."""

    CRASH = "the loader raises"
    LOSS = "collation or the loss raises, or the loss is not finite"
    MISREAD = "nothing raises, but the samples or labels are not the true ones"
    NONE = "the dataset is read as it is meant"


class Cure(enum.Enum):
    """What `datavet fix` must do about a fault."""

    KEEP = "keep the sample, with its true label"
    DROP = "leave the sample out"
    BY_HAND = "the meaning is not certain, so the fault is left out of the mixes"


@dataclasses.dataclass
class Link:
    target: str


@dataclasses.dataclass
class Sample:
    """`truth` is what a loader should give. Faults change `image`, `suffix`, `written` and `beside`."""

    number: int
    split: str
    truth: Any
    written: Any
    image: bytes | Link | None
    suffix: str = ".jpg"
    beside: dict = dataclasses.field(default_factory=dict)
    kept: bool = True

    @property
    def stem(self):
        return f"p{self.number:02}"

    @property
    def name(self):
        return self.stem + self.suffix

    def files(self, folder):
        return {f"{folder}/{name}": data for name, data in {self.name: self.image, **self.beside}.items()}


@dataclasses.dataclass
class Item:
    """A sample as a loader gave it. `raw` is the loader's own form, where the loss needs that."""

    split: str
    rgb: np.ndarray
    target: Any
    raw: Any = None


@dataclasses.dataclass(frozen=True)
class Fault:
    """`plant` changes one Sample or, if `whole`, the dict of all files. An oddity has no rule and does no harm.

    A whole fault names in `loses` the samples that it destroys.
    """

    name: str
    rule: str | None
    harm: Harm
    cure: Cure
    plant: Callable
    whole: bool = False
    loses: tuple = ()


def oddity(name, plant, whole=False):
    return Fault(name, None, Harm.NONE, Cure.KEEP, plant, whole)


def crashing(faults, *names):
    """The same faults, for a loader that already raises on the named ones."""
    return [dataclasses.replace(fault, harm=Harm.CRASH) if fault.name in names else fault for fault in faults]


def assign(field, make):
    """Plants `make(sample)` in a field of the sample."""
    return lambda sample: setattr(sample, field, make(sample))


def rewrite(path, change):
    """Plants `change(bytes)` in one file of the dataset."""
    return lambda files: files.update({path: change(files[path])})


def add_file(path, data):
    return lambda files: files.update({path: data})


def move(old, new):
    """Renames every file whose path starts with `old`."""

    def plant(files):
        for path in [path for path in files if path.startswith(old)]:
            files[new + path.removeprefix(old)] = files.pop(path)

    return plant


def with_bom(data):
    return b"\xef\xbb\xbf" + data


def as_utf16(data):
    return data.decode().encode("utf-16")


def with_crlf(data):
    return data.replace(b"\n", b"\r\n")


class Layout:
    """A way to store a dataset, with the loader and the loss that train on it."""

    name: str
    flags = ()
    faults = ()

    def truth(self, number):
        return number % len(CLASSES)

    def written(self, sample):
        """The sample's label in the form that faults change and `render` stores."""
        return copy.deepcopy(sample.truth)

    def render(self, samples):
        """The dataset as a dict from path to bytes, Link or None."""
        raise NotImplementedError

    def load(self, root):
        """Every Item that the real loader gives."""
        raise NotImplementedError

    def loss(self, root, items):
        """A new tiny network, and its loss on the items."""
        raise NotImplementedError

    def check_fixed(self, original, fixed):
        """Asserts what a fix must preserve besides the samples."""

    def generate(self, root, planted=()):
        """Writes a dataset with the given (fault, victim) pairs, and returns its samples."""
        samples = [
            Sample(number, split, self.truth(number), None, pictures.encode(pictures.picture(number)))
            for split, numbers in SPLITS.items()
            for number in numbers
        ]
        for sample in samples:
            sample.written = self.written(sample)
        for fault, victim in planted:
            if not fault.whole:
                fault.plant(samples[victim])
                samples[victim].kept = fault.cure is not Cure.DROP
        files = self.render(samples)
        for fault, _ in planted:
            if fault.whole:
                fault.plant(files)
                for number in fault.loses:
                    samples[number].kept = False
        for name, data in files.items():
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(data, Link):
                path.symlink_to(data.target)
            elif data is not None:
                path.write_bytes(data)
        return samples


# Targets are compared as text, since 2 == 2.0 == True.
def meant(samples):
    return sorted((sample.split, sample.number, repr(sample.truth)) for sample in samples)


def seen(items):
    return sorted((item.split, pictures.recognise(item.rgb), repr(item.target)) for item in items)
