"""Finds the samples of skip.jsonl in other libraries' datasets, which it knows by their attributes alone."""

import copy
import functools
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from datavet.errors import Error


@functools.lru_cache(maxsize=4096)
def _real_folder(folder: str) -> str:
    return os.path.realpath(folder)


def _canonical(path: str | os.PathLike[str]) -> str:
    """Resolves the links among the folders. The file may be a link too, but that is a sample of its own."""
    folder, name = os.path.split(os.path.join(os.getcwd(), path))
    return os.path.join(_real_folder(folder), name)


def _image_columns(dataset: Any) -> list[str]:
    def is_image(feature: Any) -> bool:
        return type(feature).__name__ == "Image" or (hasattr(feature, "feature") and is_image(feature.feature))

    return [name for name, feature in dataset.features.items() if is_image(feature)]


def _paths_in_rows(dataset: Any) -> list[list[str]]:
    """The files of each row's images. In Arrow's format, the images are not decoded."""
    paths = []
    for batch in dataset.select_columns(_image_columns(dataset)).with_format("arrow").iter(batch_size=1000):
        for row in batch.to_pylist():
            images = [image for cell in row.values() for image in (cell if isinstance(cell, list) else [cell])]
            paths.append([image["path"] for image in images if image and image["path"]])
    return paths


@dataclass(frozen=True)
class Selection:
    root: str = ""
    layout: str = ""
    has_errors_of_dataset: bool = False
    split_sizes: Mapping[str, int] = field(default_factory=dict)
    # The samples to skip, in each of the ways in which a loader knows them.
    images: frozenset[str] = frozenset()
    positions: frozenset[tuple[str, int]] = frozenset()
    keys: frozenset[tuple[str, str]] = frozenset()

    @classmethod
    def of(cls, summary: Mapping[str, Any], skipped: list[dict[str, Any]], quarantined: Iterable[Path]) -> "Selection":
        _real_folder.cache_clear()
        root = Path(os.path.realpath(summary["root"]))
        # JSON cannot spell a name that is not valid UTF-8, and quarantine.txt can.
        images = [*quarantined, *(image for sample in skipped for image in sample["images"])]
        return cls(
            root=str(root),
            layout=summary["layout"],
            has_errors_of_dataset=not summary["clean_is_fit"],
            split_sizes={name: split["samples"] for name, split in summary["splits"].items()},
            images=frozenset(_canonical(root / image) for image in images),
            positions=frozenset((sample["split"], sample["index"]) for sample in skipped),
            keys=frozenset((_canonical(root / sample["source"]), sample["key"]) for sample in skipped),
        )

    def keeps(self, sample: Mapping[str, Any]) -> bool:
        shard = sample["__url__"].removeprefix("file:")
        if not self._holds(shard):
            raise Error(f"{sample['__url__']} is not in {self.root}, which is what datavet checked")
        return (_canonical(shard), sample["__key__"]) not in self.keys

    def kept_indices(self, dataset: Any, split: str | None) -> list[int]:
        if hasattr(dataset, "samples"):
            return self._by_paths([[path] for path, _ in dataset.samples])
        if not hasattr(dataset, "features") or not hasattr(dataset, "select"):
            raise Error(f"datavet knows the samples of a Dataset or an ImageFolder, not of {type(dataset).__name__}")
        if self.layout == "webdataset":
            rows = dataset.select_columns(["__url__", "__key__"])
            return [index for index, row in enumerate(rows) if self.keeps(row)]
        if self.layout in ("parquet", "chat") or not _image_columns(dataset):
            return self._by_positions(dataset, split)
        return self._by_paths(_paths_in_rows(dataset))

    def filter(self, dataset: Any, split: str | None = None) -> Any:
        if isinstance(dataset, dict):
            return type(dataset)({name: self.filter(part, str(name)) for name, part in dataset.items()})
        if hasattr(dataset, "pipeline"):
            return dataset.select(self.keeps)
        kept = self.kept_indices(dataset, split)
        if not hasattr(dataset, "samples"):
            return dataset.select(kept)
        # Unlike a Subset, a copy still has `classes`, `targets` and `transform`.
        filtered = copy.copy(dataset)
        filtered.samples = filtered.imgs = [dataset.samples[index] for index in kept]
        filtered.targets = [target for _, target in filtered.samples]
        return filtered

    def _holds(self, path: str) -> bool:
        """Whether the path leads through the root. It may then leave it again by a link."""
        return any(_real_folder(str(folder)) == self.root for folder in Path(path).absolute().parents)

    def _by_paths(self, rows: list[list[str]]) -> list[int]:
        if rows and not any(self._holds(path) for row in rows for path in row):
            raise Error(f"none of this dataset's images is in {self.root}, which is what datavet checked")
        # A misspelt path is in skip.jsonl under the name of the file that it means.
        return [
            index
            for index, row in enumerate(rows)
            if all(_canonical(path) not in self.images and os.path.exists(path) for path in row)
        ]

    def _by_positions(self, dataset: Any, split: str | None) -> list[int]:
        name = self._split_named(split or str(dataset.split))
        # A Dataset has indices once it has been shuffled, sorted or filtered.
        if len(dataset) != self.split_sizes[name] or getattr(dataset, "_indices", None) is not None:
            raise Error(
                f"these rows are known by their position, so filter the {self.split_sizes[name]} rows of the split "
                f"{name!r} as they were loaded, before any are selected or shuffled"
            )
        return [index for index in range(len(dataset)) if (name, index) not in self.positions]

    def _split_named(self, name: str) -> str:
        # Hugging Face calls a dataset without splits "train", and one that is made from rows has no split.
        if len(self.split_sizes) == 1 and (name in ("train", "None") or "all" in self.split_sizes):
            return next(iter(self.split_sizes))
        if name not in self.split_sizes:
            raise Error(f"datavet found no split {name!r}; give kept_indices one of {sorted(self.split_sizes)}")
        return name
