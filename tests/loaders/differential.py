"""Random datasets, on which `datavet check` and a real loader must agree.

1. If datavet passes, the loader gives exactly the kept samples, with their labels.
2. If the loader gives all that was meant, datavet reports no error, bar the documented exceptions.
"""

import collections
import dataclasses
import functools
import json
import random
import shutil

import numpy as np
import pictures
from model import Link
from PIL import Image

SIDE = 32
STEP = 32
# The findings by which datavet says that a file on disk is no sample.
LEFT_OUT = {"skipped-extension", "unlisted-file", "yolo-hidden-image"}


@functools.cache
def picture(number, kind="PNG"):
    """A picture that carries its number, below 512, in the colour of its top half."""
    pixels = np.random.default_rng(number).integers(0, 256, (4, 4, 3), dtype=np.uint8).repeat(8, 0).repeat(8, 1)
    pixels[: SIDE // 2] = [STEP * digit + STEP // 2 for digit in (number // 64, number // 8 % 8, number % 8)]
    return pictures.encode(Image.fromarray(pixels), kind)


def number_of(rgb):
    """The number of the picture, from an array of height, width and RGB."""
    red, green, blue = (int(value) // STEP for value in np.asarray(rgb)[2, 2, :3])
    return 64 * red + 8 * green + blue


@dataclasses.dataclass(frozen=True)
class Seen:
    """A sample as a loader gives it. The label is text, such as a `repr`, since 2 == 2.0 == True."""

    split: str
    number: int
    label: str


@dataclasses.dataclass
class Trial:
    """A generated dataset, and what its author meant."""

    files: dict = dataclasses.field(default_factory=dict)  # From a path to bytes, text, a Link, or None for a folder.
    meant: list = dataclasses.field(default_factory=list)  # Pairs of a picture's path and its Seen.
    flags: list = dataclasses.field(default_factory=list)
    splits: list = dataclasses.field(default_factory=list)  # Their folders, for a loader that must be told them.
    oddities: list = dataclasses.field(default_factory=list)  # What was planted, for the story of a disagreement.

    def write(self, root):
        root.mkdir(parents=True)
        for name, data in self.files.items():
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if data is None:
                path.mkdir(exist_ok=True)
            elif isinstance(data, Link):
                path.symlink_to(data.target)
            else:
                path.write_bytes(data.encode() if isinstance(data, str) else data)


class Subject:
    """A real loader, and the datasets to try on it."""

    name: str
    # Rules that may be errors although the loader gave all that was meant, each with the reason.
    exceptions: dict = {}

    def generate(self, rng):
        """A Trial."""
        raise NotImplementedError

    def load(self, root, trial):
        """Every Seen that the real loader gives. It raises where the loader or the loss would."""
        raise NotImplementedError


def compare(subject, seed, datavet, folder):
    """Returns how the two agree on the seed's dataset, in a word. Raises an AssertionError if they do not."""
    trial = subject.generate(random.Random(f"{subject.name} {seed}"))
    root, out = folder / f"case-{seed}" / "dataset", folder / f"case-{seed}" / "out"
    trial.write(root)
    # datavet goes first, since Ultralytics writes into the dataset.
    status, report = datavet.run("check", root, "--out", out, *trial.flags)
    try:
        given, crash = collections.Counter(subject.load(root, trial)), None
    except Exception as error:
        given, crash = None, error
    story = f"{subject.name}, seed {seed}, in {root}: {trial.oddities}\nThe loader raised: {crash!r:.300}\n{report}"
    assert status in (0, 1, 2), story
    lines = [] if status == 2 else (out / "findings.jsonl").read_text(encoding="utf-8").split("\n")[:-1]
    findings = [json.loads(line) for line in lines]

    if status == 0:
        left_out = {finding.get("path") for finding in findings if finding["rule"] in LEFT_OUT}
        kept = collections.Counter(seen for path, seen in trial.meant if path not in left_out)
        assert given is not None, f"datavet passed, and the loader failed. {story}"
        assert given == kept, f"datavet passed; the loader lost {kept - given} and added {given - kept}. {story}"
        counted = json.loads((out / "summary.json").read_text(encoding="utf-8"))["kept"]
        assert counted == kept.total(), f"datavet kept {counted}, and the loader gave {kept.total()}. {story}"
        outcome = "passed"
    elif given == collections.Counter(seen for _, seen in trial.meant):
        errors = {finding["rule"] for finding in findings if finding["severity"] == "error"}
        assert errors and errors <= set(subject.exceptions), f"The loader gave all that was meant. {story}"
        outcome = "excepted"
    else:
        outcome = "refused"
    shutil.rmtree(root.parent)
    return outcome
