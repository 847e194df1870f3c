"""Random trees of class folders, for the loaders that take labels from the names of folders."""

import itertools

from differential import Seen, Trial, picture
from model import Link

NAMES = ["ant", "bee", "cat", "Dog", "2", "10", "sea lion", "été", "a.b", "x-1", "zebra", "_other", "100%"]
ODD_NAMES = ["__background__", "freight_train", "test tube", "val", "images", "a[1]"]
STEMS = ["p{}", "IMG {}", "a.{}", "photo({})", "猫{}", "-{}", "{}", "a%20{}", "a#{}"]
ODD_STEMS = ["test_{}", "train.{}", "__{}", "a[{}]"]
KINDS = {".png": "PNG", ".jpg": "JPEG", ".JPG": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".bmp": "BMP", ".tif": "TIFF"}
ODD_KINDS = {".jfif": "JPEG", ".gif": "GIF", ".Png": "PNG", ".ppm": "PPM", ".avif": "PNG"}
SPLITS = [[""], ["train", "val"], ["train", "val"], ["train", "valid", "test"], ["train", "test"]]
ODD_SPLITS = [["Train", "Test"], ["training", "testing"], ["train", "dev"], ["train"], ["train", "val", "extra"]]
ROLES = {"training": "train", "val": "validation", "valid": "validation", "dev": "validation", "testing": "test"}


def choose(rng, usual, odd, chance):
    return rng.choice(list(odd if rng.random() < chance else usual))


def role(split):
    return ROLES.get(split.lower(), split.lower() or "train")


class Tree:
    """A healthy tree with odd names, to which `roughen` adds what real folders collect."""

    def __init__(self, rng):
        self.rng = rng
        self.trial = Trial()
        self.numbers = itertools.count()
        self.splits = choose(rng, SPLITS, ODD_SPLITS, 0.12)
        self.classes = rng.sample(NAMES, rng.randint(2, 3))
        if rng.random() < 0.12:
            self.classes.append(rng.choice(ODD_NAMES))
        for split, name in itertools.product(self.splits, self.classes):
            for _ in range(rng.randint(1, 2)):
                self.add(split, name)
        self.trial.oddities += [self.splits, self.classes]

    def add(self, split, name, below="", odd=0.015):
        number = next(self.numbers)
        suffix = choose(self.rng, KINDS, ODD_KINDS, odd)
        file = choose(self.rng, STEMS, ODD_STEMS, 0.015).format(number) + suffix
        path = "/".join(filter(None, [split, name, below, file]))
        self.trial.files[path] = picture(number, (KINDS | ODD_KINDS)[suffix])
        self.trial.meant.append((path, Seen(role(split), number, name)))
        return path

    def remove(self, folder):
        self.trial.meant = [(path, seen) for path, seen in self.trial.meant if not path.startswith(folder + "/")]
        for path in [path for path in self.trial.files if path.startswith(folder + "/")]:
            del self.trial.files[path]

    def move_outside(self, path):
        """Puts a link in the place of a file or folder."""
        target = f"../store/{next(self.numbers)}"
        inside = [name for name in self.trial.files if name == path or name.startswith(path + "/")]
        if not inside or any(isinstance(self.trial.files[name], Link) for name in inside):
            return
        for name in inside:
            self.trial.files[target + name.removeprefix(path)] = self.trial.files.pop(name)
        self.trial.files[path] = Link("../" * path.count("/") + target)

    def roughen(self):
        rng, files = self.rng, self.trial.files
        # Links come last, so that nothing is written through one.
        for oddity in sorted(rng.sample(ODDITIES, rng.choice([0, 1, 1, 2, 3])), key=ODDITIES.index):
            split, name = rng.choice(self.splits), rng.choice(self.classes)
            top = f"{split}/" if split else ""
            if not any(isinstance(data, Link) for data in files.values()):
                self.trial.oddities.append(f"{oddity.__name__} {top}{name}")
                oddity(self, split, top, name)
        return self.trial


def stray(title, path, data):
    """A file that is no sample. In its path, {top} is a split's folder and {name} a class."""

    def plant(tree, split, top, name):
        tree.trial.files[path.format(top=top, name=name)] = data

    plant.__name__ = title
    return plant


def nested_picture(tree, split, top, name):
    tree.add(split, name, "more")


def odd_extension(tree, split, top, name):
    tree.add(split, name, odd=1)


def absent_class(tree, split, top, name):
    if len(tree.splits) > 1:
        tree.remove(top + name)


def loose_picture(tree, split, top, name):
    number = next(tree.numbers)
    tree.trial.files[f"{top}loose.png"] = picture(number)


def cut_picture(tree, split, top, name):
    path = tree.add(split, name, odd=0)
    tree.trial.files[path] = tree.trial.files[path][:40]


def linked_picture(tree, split, top, name):
    tree.move_outside(tree.add(split, name))


def linked_class(tree, split, top, name):
    tree.move_outside(top + name)


def linked_subfolder(tree, split, top, name):
    tree.add(split, name, "more")
    tree.move_outside(f"{top}{name}/more")


def broken_link(tree, split, top, name):
    tree.trial.files[tree.add(split, name, odd=0)] = Link("gone.png")


ODDITIES = [
    stray("readme", "README.md", "# Animals\n"),
    stray("licence", "LICENSE.txt", "CC0\n"),
    stray("litter", "{top}{name}/.DS_Store", b"\0\0\0\1Bud1"),
    stray("thumbnails", "{top}{name}/Thumbs.db", b"\xd0\xcf"),
    stray("notes", "{top}{name}/notes.txt", "taken in May\n"),
    stray("script", "{top}train.py", "print()\n"),
    stray("scripts", "{top}scripts/run.py", "print()\n"),
    stray("empty_folder", "{top}new", None),
    stray("empty_subfolder", "{top}{name}/new", None),
    stray("checkpoint", "{top}{name}/.ipynb_checkpoints/a.png", picture(500)),
    stray("hidden_class", "{top}.ipynb_checkpoints/a.png", picture(501)),
    stray("companion", "{top}{name}/._a.jpg", b"\0\5\x16\7" + bytes(80)),
    stray("side_file", "{top}{name}/a.jpg.json", "{}"),
    stray("download_mark", "{top}{name}/a.jpg:Zone.Identifier", "[ZoneTransfer]\n"),
    nested_picture,
    odd_extension,
    absent_class,
    loose_picture,
    cut_picture,
    linked_picture,
    linked_class,
    linked_subfolder,
    broken_link,
]


def random_tree(rng):
    """A Trial whose labels are the names of the classes. Its `splits` are the folders of the splits."""
    tree = Tree(rng)
    trial = tree.roughen()
    trial.splits = tree.splits
    return trial
