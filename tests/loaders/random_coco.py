"""Random COCO datasets, read by CocoDetection, and scored against themselves by COCOeval."""

import contextlib
import copy
import dataclasses
import io
import json
import math
import os

from differential import SIDE, Seen, Subject, Trial, number_of, picture
from model import Link
from pycocotools.cocoeval import COCOeval
from torchvision.datasets import CocoDetection, wrap_dataset_for_transforms_v2

NAMES = ["cat", "dog", "café", "traffic light", "7", "Fox"]
STEMS = ["p{}", "a b {}", "사진{}", "img.{}.rf", "sub/deep/{}", "[{}]", "test_{}", "-{}%20"]
# Where each split has its file and its pictures.
PLACES = [
    ("{split}/_annotations.coco.json", "{split}"),
    ("annotations/instances_{split}2017.json", "{split}2017"),
    ("{split}.json", "images"),
    ("annotations/{split}.json", "images/{split}"),
]
POINTS = 17


@dataclasses.dataclass
class Split:
    name: str
    file: str
    folder: str
    document: dict
    spelling: dict = dataclasses.field(default_factory=dict)  # Options for json.dumps.
    encoding: str = "utf-8"
    cut: int = 0


@dataclasses.dataclass
class CocoTrial(Trial):
    task: str = "bbox"
    splits: list = dataclasses.field(default_factory=list)


def describe(objects):
    """The label of a Seen: the class, the box, the mask's area and the crowd flag of each object."""
    return repr(sorted((name, [round(float(side), 2) for side in box], *rest) for name, box, *rest in objects))


def make_object(rng, task, number, image, category):
    x, y, w, h = (rng.randint(2, 14) for _ in range(4))
    made = {"id": number, "image_id": image, "category_id": category, "bbox": [x, y, w, h], "area": w * h, "iscrowd": 0}
    if task == "segm" and rng.random() < 0.7:
        made["segmentation"] = [[x, y, x + w, y, x + w, y + h, x, y + h]]
    elif task == "segm":
        runs = [x * SIDE + y, *[h, SIDE - h] * (w - 1), h]
        made["segmentation"] = {"size": [SIDE, SIDE], "counts": [*runs, SIDE * SIDE - sum(runs)]}
    elif task == "keypoints":
        made |= {"keypoints": [x, y, 2, x + w, y + h, 1] + [0, 0, 0] * (POINTS - 2), "num_keypoints": 2}
    return made


def some(rng, split, key):
    return rng.choice(split.document[key])


def on_object(**fields):
    return lambda rng, trial, split: some(rng, split, "annotations").update(fields)


def on_every_object(**fields):
    return lambda rng, trial, split: [one.update(fields) for one in split.document["annotations"]]


def without(key, *fields):
    def plant(rng, trial, split):
        record = some(rng, split, key)
        for field in fields:
            record.pop(field, None)

    return plant


def retyped(key, field, kind):
    def plant(rng, trial, split):
        record = some(rng, split, key)
        if isinstance(record.get(field), int):
            record[field] = kind(record[field])

    return plant


def id_twice(key):
    return lambda rng, trial, split: split.document[key][-1].update(id=split.document[key][0].get("id"))


def written(**options):
    return lambda rng, trial, split: vars(split).update(options)


def stray(name, data):
    return lambda rng, trial, split: trial.files.update({name.format(folder=split.folder): data})


def path_of(split, image):
    return os.path.normpath(f"{split.folder}/{image['file_name']}")


def on_picture(change):
    def plant(rng, trial, split):
        path = path_of(split, some(rng, split, "images"))
        if isinstance(trial.files.get(path), bytes):
            change(trial, path)

    return plant


def link_picture(trial, path):
    stored = f".store/{len(trial.files)}"
    trial.files[stored] = trial.files[path]
    trial.files[path] = Link(os.path.relpath(stored, os.path.dirname(path)))


def respelled(change):
    def plant(rng, trial, split):
        image = some(rng, split, "images")
        image["file_name"] = change(image["file_name"])

    return plant


def orphan(rng, trial, split):
    split.document["annotations"].append(some(rng, split, "annotations") | {"id": 800, "image_id": 777})


def renumber_categories(rng, trial, split):
    """The file agrees with itself, and not with the other splits."""
    step = rng.choice([1, 40])
    for category in split.document["categories"]:
        category["id"] += step
    for one in split.document["annotations"]:
        if isinstance(one.get("category_id"), int):
            one["category_id"] += step


def drop_unused_categories(rng, trial, split):
    used = [one.get("category_id") for one in split.document["annotations"]]
    if split is not trial.splits[0]:
        split.document["categories"] = [one for one in split.document["categories"] if one["id"] in used] or [
            split.document["categories"][0]
        ]


def reorder_keys(rng, trial, split):
    split.document = dict(rng.sample(list(split.document.items()), len(split.document)))


ODDITIES = {
    "indented": written(spelling={"indent": 2, "ensure_ascii": False}),
    "packed": written(spelling={"separators": (",", ":"), "sort_keys": True}),
    "keys in another order": reorder_keys,
    "annotations shuffled": lambda rng, trial, split: rng.shuffle(split.document["annotations"]),
    "categories reversed": lambda rng, trial, split: split.document["categories"].reverse(),
    "only the used categories": drop_unused_categories,
    "area 0": on_object(area=0),
    "ignore": on_object(ignore=1),
    "iscrowd as a boolean": retyped("annotations", "iscrowd", bool),
    "further fields": on_object(attributes={"occluded": None, "id": "x"}, score=0.5),
    "image id as a float": retyped("annotations", "image_id", float),
    "annotation id as a float": retyped("annotations", "id", float),
    "width as a float": retyped("images", "width", float),
    "width in quotes": retyped("images", "width", str),
    "no size": without("images", "width", "height"),
    "no height": without("images", "height"),
    "path with ./": respelled(lambda name: "./" + name),
    "linked picture": on_picture(link_picture),
    "licence": stray("LICENSE.txt", "CC0\n"),
    "desktop litter": stray("{folder}/.DS_Store", b"\0"),
    "other JSON": stray("settings.json", '{"images": 4, "epochs": 3}'),
    "unlisted picture": stray("{folder}/spare.png", picture(500)),
}
FAULTS = {
    "byte-order mark": written(encoding="utf-8-sig"),
    "UTF-16": written(encoding="utf-16"),
    "cut off": written(cut=9),
    "annotation id twice": id_twice("annotations"),
    "image id twice": id_twice("images"),
    "annotation id 0": on_object(id=0),
    "annotation id as a word": on_object(id="a1"),
    "no annotation id": without("annotations", "id"),
    "image id in quotes": retyped("annotations", "image_id", str),
    "no image id": without("annotations", "image_id"),
    "annotation of no image": orphan,
    "unknown category": on_object(category_id=99),
    "category in quotes": retyped("annotations", "category_id", str),
    "category as a float": retyped("annotations", "category_id", float),
    "null category": on_object(category_id=None),
    "other ids in one split": renumber_categories,
    "no area": without("annotations", "area"),
    "null area": on_object(area=None),
    "negative area": on_object(area=-5),
    "area in quotes": retyped("annotations", "area", str),
    "no iscrowd": without("annotations", "iscrowd"),
    "iscrowd in quotes": retyped("annotations", "iscrowd", str),
    "all crowds": on_every_object(iscrowd=1),
    "no box": without("annotations", "bbox"),
    "three numbers": on_object(bbox=[1, 2, 3]),
    "empty box": on_object(bbox=[4, 4, 0, 5]),
    "NaN in a box": on_object(bbox=[4, 4, math.nan, 5]),
    "box outside": on_object(bbox=[20, 20, 40, 40]),
    "no segmentation": without("annotations", "segmentation"),
    "empty segmentation": on_object(segmentation=[]),
    "flat polygon": on_object(segmentation=[1, 1, 9, 1, 9, 9]),
    "no num_keypoints": without("annotations", "num_keypoints"),
    "num_keypoints 0": on_object(num_keypoints=0),
    "no keypoints": without("annotations", "keypoints"),
    "too few keypoints": on_object(keypoints=[3, 3, 2]),
    "missing picture": on_picture(lambda trial, path: trial.files.pop(path)),
    "cut picture": on_picture(lambda trial, path: trial.files.update({path: trial.files[path][:90]})),
    "broken link": on_picture(lambda trial, path: trial.files.update({path: Link("gone")})),
    "path in upper case": respelled(str.upper),
    "backslashes": respelled(lambda name: ".\\" + name),
    "no annotations": lambda rng, trial, split: split.document.update(annotations=[]),
    "no categories": lambda rng, trial, split: split.document.update(categories=[]),
}
# They fit only one task, as in the others the field is not read.
TASK_OF = {name: "segm" for name in FAULTS if "segmentation" in name or "polygon" in name} | {
    name: "keypoints" for name in FAULTS if "keypoints" in name
}


def evaluate(coco, task):
    """Raises unless COCOeval counts every object of a perfect prediction, and finds it."""
    objects = [one for one in coco.dataset["annotations"] if not one["iscrowd"]]
    if not objects:
        raise ValueError("there is nothing to train on or to score")
    key = {"bbox": "bbox", "segm": "segmentation", "keypoints": "keypoints"}[task]
    results = [
        {"image_id": one["image_id"], "category_id": one["category_id"], "score": 1}
        | {key: coco.annToRLE(one) if task == "segm" else one[key]}
        for one in coco.dataset["annotations"]
    ]
    scorer = COCOeval(coco, coco.loadRes(results), task)
    scorer.params.areaRng = scorer.params.areaRng[:1]
    scorer.evaluate()
    scored = [image for image in scorer.evalImgs if image]
    found = sum(((image["dtMatches"][0] > 0) & (image["dtIgnore"][0] == 0)).sum() for image in scored)
    if found != len(objects):
        raise ValueError(f"COCOeval finds {found} of {len(objects)} objects")


def objects_in(target, names):
    """As the reference trainers do, this takes the id of a category for the label."""
    objects = []
    for index, label in enumerate(target.get("labels", [])):
        if label.is_floating_point():
            raise TypeError("the loss needs integer labels")
        left, top, right, bottom = target["boxes"][index].tolist()
        area = int(target["masks"][index].sum()) if "masks" in target else None
        objects.append(
            (names[int(label)], [left, top, right - left, bottom - top], area, bool(target["iscrowd"][index]))
        )
    return objects


class Coco(Subject):
    name = "pycocotools"
    exceptions = {"coco-missing-field": 'iscrowd "1" is read as meant only by luck: "0" is taken for a crowd too.'}

    def generate(self, rng):
        trial = CocoTrial(task=rng.choice(["bbox", "bbox", "segm", "keypoints"]))
        # The id 0 costs one object its score and harms no training, so it is a warning unless this is asked for.
        trial.flags = ["--set", "coco-id-zero=error"]
        ids = sorted(rng.sample(range(6), rng.randint(1, 3)))
        categories = [
            {"id": number, "name": name} for number, name in zip(ids, rng.sample(NAMES, len(ids)), strict=True)
        ]
        if trial.task == "keypoints":
            categories = [category | {"keypoints": [f"k{n}" for n in range(POINTS)]} for category in categories]
        file, folder = rng.choice(PLACES)
        for name in ["train", rng.choice(["val", "valid"])][: rng.randint(1, 2)]:
            document = {"info": {}, "images": [], "annotations": [], "categories": copy.deepcopy(categories)}
            trial.splits.append(Split(name, file.format(split=name), folder.format(split=name), document))
            self.fill(rng, trial, trial.splits[-1])

        faults = [name for name in FAULTS if TASK_OF.get(name, trial.task) == trial.task]
        trial.oddities = rng.sample(list(ODDITIES), rng.randint(0, 4)) + rng.sample(faults, rng.randint(0, 1))
        for name in trial.oddities:
            (ODDITIES | FAULTS)[name](rng, trial, rng.choice(trial.splits))
        for split in trial.splits:
            data = json.dumps(split.document, **split.spelling).encode(split.encoding)
            trial.files[split.file] = data[: len(data) - split.cut]
        return trial

    def fill(self, rng, trial, split):
        document = split.document
        first_id, stem = rng.choice([0, 1, 10**12]), rng.choice(STEMS)
        for index in range(rng.randint(2, 4)):
            number = len(trial.meant)
            kind, extension = rng.choice([("PNG", "png"), ("JPEG", "jpg"), ("JPEG", "JPG"), ("BMP", "bmp")])
            image = {"id": first_id + index, "file_name": f"{stem.format(number)}.{extension}"}
            document["images"].append(image | {"width": SIDE, "height": SIDE})
            objects = []
            for _ in range(rng.randint(0 if index > 1 else 1, 2)):
                category = rng.choice(document["categories"])
                made = make_object(rng, trial.task, len(document["annotations"]) + 1, image["id"], category["id"])
                if document["annotations"] and rng.random() < 0.15:
                    made["iscrowd"] = 1
                document["annotations"].append(made)
                area = made["area"] if trial.task == "segm" else None
                objects.append((category["name"], made["bbox"], area, bool(made["iscrowd"])))
            trial.files[path_of(split, image)] = picture(number, kind)
            trial.meant.append((path_of(split, image), Seen(split.name, number, describe(objects))))

    def load(self, root, trial):
        seen, names = [], None
        keys = ["boxes", "labels", "iscrowd"] + ["masks"] * (trial.task == "segm")
        with contextlib.redirect_stdout(io.StringIO()):
            for split in trial.splits:
                dataset = CocoDetection(root / split.folder, str(root / split.file))
                # The model's classes are those of the training split.
                names = names or {number: category["name"] for number, category in dataset.coco.cats.items()}
                wrapped = wrap_dataset_for_transforms_v2(dataset, target_keys=keys)
                for index in range(len(wrapped)):
                    image, target = wrapped[index]
                    seen.append(Seen(split.name, number_of(image), describe(objects_in(target, names))))
                evaluate(dataset.coco, trial.task)
        return seen


SUBJECT = Coco()
