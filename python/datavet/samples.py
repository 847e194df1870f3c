"""Finds the samples of a check by their content."""

import base64
import bisect
import functools
import hashlib
import os
import sys
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from datavet.errors import Error
from datavet.hashes import as_in_json, hash_of_content
from datavet.table import SampleTable

_LONGEST_PATH = 4096


def _holds(ordered: "list[int] | array[int]", number: int) -> bool:
    position = bisect.bisect_left(ordered, number)
    return position < len(ordered) and ordered[position] == number


def _canonical(path: str, real_folder: Callable[[str], str] = os.path.realpath) -> str:
    """Resolves the links among the folders. The file may be a link too, but that is a sample of its own."""
    folder, name = os.path.split(path if os.path.isabs(path) else os.path.join(os.getcwd(), path))
    return as_in_json(os.path.join(real_folder(folder), name))


def _is_left_out(sample: Mapping[str, Any], drop: frozenset[str]) -> bool:
    return bool(sample["has_error"]) or not drop.isdisjoint(sample["rules"])


class Samples:
    """Every sample, by each thing that identifies one of its images: the bytes, the file, and the path in its row."""

    def __init__(self, root: str, table: SampleTable, drop: frozenset[str]) -> None:
        self.root = root
        self._real_folder = functools.cache(os.path.realpath)
        self._table, self._drop = table, drop
        self._by_image: defaultdict[str, list[int]] = defaultdict(list)
        self.is_skipped: list[bool] = []
        self.splits: list[str] = []
        self.has_images: list[bool] = []
        self.columns: set[str] = set()
        self.image_columns: set[str] = set()
        for number, sample in enumerate(table):
            names = self._names_of_images(sample)
            for name in names:
                self._by_image[name].append(number)
            self.is_skipped.append(_is_left_out(sample, drop))
            self.splits.append(sys.intern(sample["split"]))
            self.has_images.append(bool(names))
            self.columns.update(sample.get("row", {}).get("cells", ()))
            self.image_columns.update(sample.get("row", {}).get("images", ()))

    def __reduce__(self) -> tuple[type["Samples"], tuple[str, SampleTable, frozenset[str]]]:
        return Samples, (self.root, self._table, self._drop)

    def __len__(self) -> int:
        return len(self.is_skipped)

    def __getitem__(self, number: int) -> dict[str, Any]:
        return self._table[number]

    def _names_of_images(self, sample: Mapping[str, Any]) -> set[str]:
        images = sample.get("images", [sample])
        paths = [
            os.path.join(self.root, image["path"]) for image in images if "path" in image and "\0" not in image["path"]
        ]
        contents = [image["content"] for image in images if "content" in image]
        row = sample.get("row", {})
        written = row.get("paths", [sample["path"]] if "images" in row and "path" in sample else [])
        spellings = [spelling for spelling in written if "\0" not in spelling]
        # Hugging Face joins a path to the folder of its manifest, even if it is misspelt.
        folder = os.path.join(self.root, os.path.dirname(sample.get("source", "")))
        paths += [os.path.join(folder, spelling) for spelling in spellings]
        return {*contents, *spellings, *(_canonical(path, self._real_folder) for path in paths)}

    def name_of(self, image: bytes | str) -> str | None:
        """The name under which the samples have this image, which is bytes, a path or base64. None if they lack it."""
        if isinstance(image, bytes):
            return self._if_known(hash_of_content(image))
        name = None if os.path.isabs(image) else self._if_known(image)
        if name is None and len(image) < _LONGEST_PATH and "\0" not in image:
            name = self._name_of_file(image)
        try:
            return name or self.name_of(base64.b64decode(image.rpartition(",")[2]))
        except ValueError:
            return None

    def _name_of_file(self, path: str) -> str | None:
        """A path that leads to no file from the current folder may start at the root, as those of samples.jsonl do."""
        name = self._if_known(_canonical(path, self._real_folder))
        if name is None and not os.path.lexists(path):
            name = self._if_known(_canonical(os.path.join(self.root, path), self._real_folder))
        return name

    def _if_known(self, name: str) -> str | None:
        return name if name in self._by_image else None

    def with_images(self, names: Iterable[str]) -> list[int]:
        """The samples that have all of these images."""
        fewest, *others = sorted((self._by_image[name] for name in names), key=len)
        return [number for number in fewest if all(_holds(numbers, number) for numbers in others)]

    def verdicts(self, numbers: Iterable[int]) -> set[bool]:
        """Whether each of these samples is skipped."""
        return {self.is_skipped[number] for number in numbers}

    def keeps_file(self, path: str) -> bool:
        verdicts = self.verdicts(self._by_image.get(self._name_of_file(path) or "", ()))
        if not verdicts:
            raise Error(f"{path} is no sample of {self.root}, which is what datavet checked")
        if len(verdicts) > 1:
            raise Error(
                f"{path} is in a sound sample and in one with an error, so its path does not say which is meant"
            )
        return not verdicts.pop()


class Keys:
    """The samples of a WebDataset, by a hash of their shard and key. It is small enough to go to a loader's workers."""

    def __init__(self, root: str, table: SampleTable, drop: frozenset[str]) -> None:
        self._root = root
        canonical = functools.cache(_canonical)
        sound = array("Q")
        self._skipped: dict[int, str] = {}
        for sample in table:
            number = self._hash(canonical(os.path.join(root, sample.get("source", ""))), sample.get("key", ""))
            if _is_left_out(sample, drop):
                self._skipped[number] = f"{sample.get('source')} has the key {sample.get('key')!r}"
            else:
                sound.append(number)
        self._sound = array("Q", sorted(sound))
        for number, place in self._skipped.items():
            if _holds(self._sound, number):
                raise Error(f"{place} for a sound sample and for one with an error; use datavet.fix instead")

    @staticmethod
    def _hash(shard: str, key: str) -> int:
        return int.from_bytes(hashlib.blake2b(f"{shard}\0{key}".encode(), digest_size=8).digest(), "little")

    def keeps(self, sample: Mapping[str, Any]) -> bool:
        if not isinstance(sample, Mapping) or not all(isinstance(sample.get(k), str) for k in ("__url__", "__key__")):
            raise Error("a sample is known by its __url__ and __key__, so filter before to_tuple or batched")
        url, key = sample["__url__"], sample["__key__"]
        number = self._hash(_canonical(url.removeprefix("file:")), as_in_json(key))
        if number not in self._skipped and not _holds(self._sound, number):
            raise Error(f"{key!r} of {url} is no sample of {self._root}, which is what datavet checked")
        return number not in self._skipped
