"""Leaves the samples that `trace` found errors in out of the dataset that it read."""

import os
import pickle
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from datavet.errors import Error


def _has_same_content(one: Any, other: Any) -> bool:
    try:
        return type(one) is type(other) and pickle.dumps(one) == pickle.dumps(other)
    except (pickle.PicklingError, TypeError, AttributeError):
        return False


@dataclass(frozen=True)
class TracedSelection:
    dataset: Any
    samples: int
    """How many were read. That is none for a stream, whose samples have no indices."""
    bad_indices: frozenset[int]
    has_errors_of_dataset: bool
    rules_at_indices: frozenset[tuple[str, int]]

    @classmethod
    def of(cls, data: Any, summary: Mapping[str, Any], findings: Sequence[Any]) -> "TracedSelection":
        dataset = data.dataset if isinstance(data, sys.modules["torch"].utils.data.DataLoader) else data
        bad = frozenset(each.index for each in findings if each.severity == "error" and each.index is not None)
        is_stream = summary["trace"]["loaders"][0]["stream"]
        rules = frozenset((each.rule, each.index) for each in findings if each.index is not None)
        return cls(dataset, 0 if is_stream else summary["samples"], bad, not summary["clean_is_fit"], rules)

    def dropping(self, rules: frozenset[str]) -> "TracedSelection":
        dropped = {index for rule, index in self.rules_at_indices if rule in rules}
        return replace(self, bad_indices=self.bad_indices | dropped)

    def keeps(self, sample: Mapping[str, Any] | str | os.PathLike[str]) -> bool:
        raise Error("a trace knows a sample by its index, and not by its file. Use kept_indices(dataset)")

    def kept_indices(self, dataset: Any, split: str | None) -> list[int]:
        if dataset is not self.dataset and type(dataset) is sys.modules["torch"].utils.data.Subset:
            kept, size = set(self.kept_indices(dataset.dataset, split)), len(dataset.dataset)
            return [position for position, index in enumerate(dataset.indices) if range(size)[index] in kept]
        if dataset is not self.dataset and not _has_same_content(dataset, self.dataset):
            raise Error(f"this {type(dataset).__name__} is not the dataset that was traced, so its indices may differ")
        if not hasattr(dataset, "__len__") or len(dataset) != self.samples:
            raise Error("the trace has not read each index of this dataset, so it cannot say which are sound")
        return [index for index in range(self.samples) if index not in self.bad_indices]

    def filter(self, dataset: Any) -> Any:
        return sys.modules["torch"].utils.data.Subset(dataset, self.kept_indices(dataset, None))
