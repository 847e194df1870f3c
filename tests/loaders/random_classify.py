"""Random class folders, with Ultralytics' classify task."""

from class_trees import random_tree
from differential import Seen, Subject, number_of
from PIL import Image
from ultralytics.cfg import get_cfg
from ultralytics.data.dataset import ClassificationDataset
from ultralytics.data.utils import check_cls_dataset


class Classify(Subject):
    name = "Ultralytics classify"
    exceptions = {
        "split-classes": "Recent versions match the classes of the splits by name; 8.4.25 goes by their position.",
        "folder-is-no-class": "An extra class leaves the names right, but the model gets an output that is never used.",
        "not-an-image": "It drops such a file with a line in its log, which does no harm if the file was no sample.",
    }

    def generate(self, rng):
        trial = random_tree(rng)
        trial.flags = ["--rules", "ultralytics"]
        return trial

    def load(self, root, trial):
        data = check_cls_dataset(root, split="val")
        if data["val"] is None:
            raise ValueError("there is no split to validate on")
        folders = {"train": data["train"], "validation": data["val"], "test": data["test"]}
        if data["val"] == data["test"]:
            del folders["validation"]
        seen = []
        for split, folder in folders.items():
            samples = ClassificationDataset(folder, get_cfg(), names=data["names"]).samples if folder else []
            for file, index, *_ in samples:
                number = number_of(Image.open(file).convert("RGB"))
                # A dataset without splits is meant to be split at random.
                seen.append(Seen("train" if trial.splits == [""] else split, number, data["names"][index]))
        return seen


SUBJECT = Classify()
