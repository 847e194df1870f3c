"""Leaves samples out of other libraries' datasets. It imports none of them, and takes only classes that it knows."""

import copy
import functools
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from datavet.errors import Error
from datavet.rows import StreamedRows, kept_rows, kept_rows_of_frame
from datavet.samples import Keys, Samples
from datavet.table import SampleTable

_FOLDER_LISTS = {"samples", "imgs", "targets"}
_FOLDER_SETTINGS = {"root", "loader", "extensions", "classes", "class_to_idx"}
_FOLDER_TRANSFORMS = {"transform", "target_transform", "transforms"}


def _class(module: str, name: str) -> Any:
    """If the module has not been imported, no dataset is of its class. The empty tuple then matches nothing."""
    return getattr(sys.modules.get(module), name, ())


def _behaves_like(dataset: Any, module: str, name: str) -> bool:
    """Whether it is of this class, or of a subclass that finds its samples in the same way."""
    known = _class(module, name)
    methods = ("__getitem__", "__getitems__", "__len__", "__iter__")
    return isinstance(dataset, known) and all(
        getattr(type(dataset), method, None) is getattr(known, method, None) for method in methods
    )


def _is_rows(dataset: Any) -> bool:
    return type(dataset) is _class("datasets", "Dataset")


def _is_of_pandas(dataset: Any) -> bool:
    return isinstance(dataset, (_class("pandas", "DataFrame"), _class("pandas", "Series")))


def _is_paths(dataset: Any) -> bool:
    is_list = type(dataset) in (list, tuple, _class("pandas", "Series"))
    return is_list and all(isinstance(path, str | os.PathLike) for path in dataset)


def _is_folder(dataset: Any) -> bool:
    return _behaves_like(dataset, "torchvision.datasets", "DatasetFolder")


def _is_plain_folder(dataset: Any) -> bool:
    """Whether it has no attribute that might run parallel to the samples, other than torchvision's own."""
    if not _is_folder(dataset) or type(dataset).__module__ != _class("torchvision.datasets", "ImageFolder").__module__:
        return False
    attributes = vars(dataset)
    lists = [attributes[name] for name in _FOLDER_LISTS & set(attributes)]
    is_known = set(attributes) <= _FOLDER_LISTS | _FOLDER_SETTINGS | _FOLDER_TRANSFORMS
    return is_known and all(isinstance(each, list) and len(each) == len(dataset) for each in lists)


@dataclass(frozen=True)
class Selection:
    root: str = ""
    has_errors_of_dataset: bool = False
    table: SampleTable | None = None
    drop: frozenset[str] = frozenset()
    """The rules whose samples are left out, besides those with an error."""
    _variants: dict[frozenset[str], "Selection"] = field(default_factory=dict, init=False, compare=False)

    def _table(self) -> SampleTable:
        if self.table is None:
            raise Error("this result is from an earlier datavet, and cannot tell its samples apart; check again")
        return self.table

    def dropping(self, rules: frozenset[str]) -> "Selection":
        """Each is kept, so that its samples are indexed only once."""
        return self._variants.setdefault(rules, replace(self, drop=rules)) if rules else self

    @functools.cached_property
    def _samples(self) -> Samples:
        return Samples(self.root, self._table(), self.drop)

    @functools.cached_property
    def _keys(self) -> Keys:
        return Keys(self.root, self._table(), self.drop)

    def __reduce__(self) -> tuple[type["Selection"], tuple[str, bool, SampleTable | None, frozenset[str]]]:
        return Selection, (self.root, self.has_errors_of_dataset, self.table, self.drop)

    def keeps(self, sample: Mapping[str, Any] | str | os.PathLike[str]) -> bool:
        if isinstance(sample, str | os.PathLike):
            return self._samples.keeps_file(os.fspath(sample))
        return self._keys.keeps(sample)

    def kept_indices(self, dataset: Any, split: str | None) -> list[int]:
        if _is_rows(dataset):
            return self._kept_rows(dataset, split)
        if isinstance(dataset, _class("pandas", "DataFrame")):
            return kept_rows_of_frame(self._samples, dataset, split)
        if _is_paths(dataset):
            return [index for index, path in enumerate(dataset) if self.keeps(path)]
        if _is_folder(dataset):
            return [index for index, (path, _) in enumerate(dataset.samples) if self.keeps(path)]
        if _behaves_like(dataset, "torch.utils.data", "Subset"):
            kept, size = set(self.kept_indices(dataset.dataset, split)), len(dataset.dataset)
            return [position for position, index in enumerate(dataset.indices) if range(size)[index] in kept]
        if _behaves_like(dataset, "torch.utils.data", "ConcatDataset"):
            parts = zip([0, *dataset.cumulative_sizes[:-1]], dataset.datasets, strict=True)
            return [start + index for start, part in parts for index in self.kept_indices(part, split)]
        raise Error(
            f"datavet does not know how {type(dataset).__name__} finds its samples, and so cannot leave any out. "
            "Use datavet.trace(dataset), or ask result.keeps(path) about each image and make a Subset of those it keeps"
        )

    def filter(self, dataset: Any) -> Any:
        if type(dataset) in (dict, _class("datasets", "DatasetDict"), _class("datasets", "IterableDatasetDict")):
            return type(dataset)({name: self.filter(part) for name, part in dataset.items()})
        if isinstance(dataset, _class("webdataset.compat", "FluidInterface")):
            return dataset.select(self._keys.keeps)
        if isinstance(dataset, _class("datasets", "IterableDataset")):
            return self._filtered_stream(dataset)
        kept = self.kept_indices(dataset, None)
        if _is_of_pandas(dataset):
            return dataset.iloc[kept]
        if _is_paths(dataset):
            return type(dataset)(dataset[index] for index in kept)
        if _is_rows(dataset):
            return dataset.select(kept)
        if not _is_plain_folder(dataset):
            return _class("torch.utils.data", "Subset")(dataset, kept)
        # Unlike a Subset, a copy still has `classes`, `targets` and `transform`.
        filtered = copy.copy(dataset)
        for name in _FOLDER_LISTS & set(vars(dataset)):
            setattr(filtered, name, [getattr(dataset, name)[index] for index in kept])
        return filtered

    def _goes_by_keys(self, features: Any) -> bool:
        return {"__url__", "__key__"} <= set(features or ()) and "__key__" not in self._samples.columns

    def _filtered_stream(self, dataset: Any) -> Any:
        features = dataset.features
        keeps = self._keys.keeps if self._goes_by_keys(features) else StreamedRows(self._samples, features).keeps
        # A corrupt image must be left out before it is decoded.
        if not features:
            return dataset.filter(keeps)
        return dataset.decode(False).filter(keeps).map(features.decode_example, features=features)

    def _kept_rows(self, dataset: Any, split: str | None) -> list[int]:
        if self._goes_by_keys(dataset.features):
            rows = dataset.with_format(None).select_columns(["__url__", "__key__"])
            return [index for index, row in enumerate(rows) if self._keys.keeps(row)]
        return kept_rows(self._samples, dataset, split)
