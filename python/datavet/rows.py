"""Finds the sample that each row of a Hugging Face dataset or of a DataFrame is.

A row is known by its images. Where samples with different verdicts share those, or the row has none, its other values
decide. Its position never does.
"""

import functools
import itertools
import json
import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NoReturn

from datavet.errors import Error
from datavet.hashes import hash_of_cell, hash_of_text
from datavet.samples import Samples

_ROWS_AT_ONCE = 64


def _has_image_feature(feature: Any) -> bool:
    if isinstance(feature, dict):
        return any(map(_has_image_feature, feature.values()))
    return type(feature).__name__ == "Image" or (hasattr(feature, "feature") and _has_image_feature(feature.feature))


def _with_json_parsed(value: Any, feature: Any) -> Any:
    """Hugging Face keeps the values of a column of mixed types as JSON."""
    if isinstance(value, str) and type(feature).__name__ == "Json":
        return json.loads(value)
    if isinstance(value, dict) and isinstance(feature, dict):
        return {key: _with_json_parsed(member, feature.get(key)) for key, member in value.items()}
    if isinstance(value, list) and hasattr(feature, "feature"):
        return [_with_json_parsed(item, feature.feature) for item in value]
    return value


def _possible_images(value: Any) -> Iterator[bytes | str]:
    if isinstance(value, bytes | str | os.PathLike):
        yield os.fspath(value)
    elif isinstance(value, dict) and isinstance(value.get("bytes"), bytes):
        yield value["bytes"]
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _possible_images(part)


class _Row:
    """Converts a cell only when it is asked for."""

    def __init__(self, cell: Callable[[str], Any]) -> None:
        self._cell = cell

    def __getitem__(self, column: str) -> Any:
        return self._cell(column)

    def hashes(self, columns: Iterable[str]) -> dict[str, int | None]:
        """Leaves out the cells that cannot be compared with the check's, such as bytes and dates."""
        hashes = {}
        for column in columns:
            try:
                hashes[column] = hash_of_cell(self[column])
            except (TypeError, ValueError, OverflowError):
                continue
        return hashes


class _Group:
    """Some samples, by the hash of each of their cells."""

    def __init__(self, samples: Samples, numbers: Iterable[int], columns: Iterable[str]) -> None:
        self.numbers = set(numbers)
        self.by_cell: dict[str, defaultdict[int | None, set[int]]] = {column: defaultdict(set) for column in columns}
        for number in self.numbers:
            cells = samples[number].get("row", {}).get("cells", {})
            for column, by_hash in self.by_cell.items():
                by_hash[cells.get(column)].add(number)

    def with_cells(self, hashes: dict[str, int | None]) -> set[int]:
        matches = [self.by_cell[column].get(value, set()) for column, value in hashes.items()]
        return set.intersection(*sorted(matches, key=len)) if matches else self.numbers


class _Matcher:
    def __init__(self, samples: Samples, features: Any, path_columns: Iterable[str] = ()) -> None:
        self._samples = samples
        self._columns = [name for name in features if name in samples.columns]
        self._image_features = [name for name, feature in features.items() if _has_image_feature(feature)]
        self._image_columns = {*self._image_features, *path_columns, *(samples.image_columns & set(features))}
        self._shared: dict[frozenset[str], set[int] | _Group] = {}
        self._all: _Group | None = None

    def candidates(self, row: _Row) -> set[int]:
        """The samples that the row may be. If all have one verdict, one may stand for all those of its split."""
        images = [image for column in self._image_columns for image in _possible_images(row[column])]
        names = frozenset(name for name in map(self._samples.name_of, images) if name is not None)
        return self._by_images(names, row) if names else self._by_cells_alone(row)

    def _by_images(self, names: frozenset[str], row: _Row) -> set[int]:
        found = self._shared.get(names)
        if found is None:
            numbers = self._samples.with_images(names)
            if len(self._samples.verdicts(numbers)) > 1:
                found = _Group(self._samples, numbers, self._columns)
            else:
                found = set({self._samples.splits[number]: number for number in numbers}.values())
            if len(numbers) > 1:
                self._shared[names] = found
        if isinstance(found, set):
            return found
        # A value that none of these samples has was changed after loading, and says nothing.
        hashes = row.hashes(self._columns)
        return found.with_cells({column: value for column, value in hashes.items() if value in found.by_cell[column]})

    def _by_cells_alone(self, row: _Row) -> set[int]:
        """Every cell must be as it was checked, and the sample must have no image either."""
        hashes = row.hashes(self._columns)
        if not hashes or any(row[column] and column not in hashes for column in self._image_columns):
            return set()
        self._all = self._all or _Group(self._samples, range(len(self._samples)), self._columns)
        for column in self._image_columns & set(hashes):
            if isinstance(row[column], str | None) and hashes[column] not in self._all.by_cell[column]:
                # In a table, this is what the check keeps of a cell in a column of base64.
                text = json.dumps(row[column], ensure_ascii=False)
                hashes[column] = hash_of_cell(f"base64 {hash_of_text(text):x}")
        numbers = self._all.with_cells(hashes)
        return set() if all(self._samples.has_images[number] for number in numbers) else numbers


def _rows_of(dataset: Any) -> Iterator[_Row]:
    """In Arrow's format, no image is decoded."""
    features = dataset.features

    def cell(batch: Any, position: int, column: str) -> Any:
        return _with_json_parsed(batch.column(column)[position].as_py(), features[column])

    for batch in dataset.with_format("arrow").iter(batch_size=_ROWS_AT_ONCE):
        for position in range(len(batch)):
            yield _Row(functools.partial(cell, batch, position))


def _are_copies(samples: Samples, numbers: Iterable[int]) -> bool:
    copies = [samples[number] for number in numbers]
    if len({(copy["split"], copy["id"], copy.get("content")) for copy in copies}) > 1:
        return False
    are_same_rows = all("row" in copy and copy["row"] == copies[0]["row"] for copy in copies)
    return are_same_rows or not any(copy["has_error"] for copy in copies)


def _kept_of_undecided(samples: Samples, numbers: frozenset[int], positions: list[int], split: str | None) -> list[int]:
    """Each row at `positions` may be any of these samples, which have different verdicts."""
    in_split = frozenset(number for number in numbers if samples.splits[number] == split)
    if len(positions) <= len(in_split):
        numbers = in_split
    sound = sum(not samples.is_skipped[number] for number in numbers)
    if sound in (0, len(numbers)):
        return positions if sound else []
    # Where a row's error is that it repeats another, it does not matter which of them stays.
    if len(positions) == len(numbers) and _are_copies(samples, numbers):
        return positions[:sound]
    splits = sorted({samples.splits[number] for number in numbers})
    advice = f"give kept_indices its split, one of {splits}" if len(splits) > 1 else "filter it as it was loaded"
    raise Error(f"row {positions[0]} may be a sound sample or one with an error; {advice}, or use datavet.fix")


def _refuse_unknown(samples: Samples, row: str) -> NoReturn:
    raise Error(
        f"{row} is no sample of {samples.root}, which is what datavet checked. "
        "Filter the dataset before you change or remove its images"
    )


def _kept_positions(samples: Samples, matcher: _Matcher, rows: Iterable[_Row], split: str | None) -> list[int]:
    """Without `split`, the rows say which split they are of. `dataset.split` is "train" for any file loaded alone."""
    kept = []
    undecided: defaultdict[frozenset[int], list[int]] = defaultdict(list)
    splits = set(samples.splits)
    for position, row in enumerate(rows):
        numbers = matcher.candidates(row)
        if not numbers:
            _refuse_unknown(samples, f"row {position}")
        splits &= {samples.splits[number] for number in numbers}
        verdicts = samples.verdicts(numbers)
        if len(verdicts) > 1:
            undecided[frozenset(numbers)].append(position)
        elif verdicts == {False}:
            kept.append(position)
    if split is None and len(splits) == 1:
        (split,) = splits
    for possible, positions in undecided.items():
        kept += _kept_of_undecided(samples, possible, positions, split)
    return sorted(kept)


def kept_rows(samples: Samples, dataset: Any, split: str | None) -> list[int]:
    return _kept_positions(samples, _Matcher(samples, dataset.features), _rows_of(dataset), split)


def _as_in_a_file(cell: Any) -> Any:
    """pandas has NaN for an empty cell, and arrays for lists."""
    if isinstance(cell, dict):
        return {key: _as_in_a_file(member) for key, member in cell.items()}
    if hasattr(cell, "tolist"):
        cell = cell.tolist()
    if isinstance(cell, list):
        return [_as_in_a_file(item) for item in cell]
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def kept_rows_of_frame(samples: Samples, frame: Any, split: str | None) -> list[int]:
    """The frame need not have the columns of the dataset. Then the first one that holds its images is used."""
    records = frame.to_dict("records")
    features = dict.fromkeys(frame.columns)

    def holds_images(column: str) -> bool:
        cells = (_as_in_a_file(record[column]) for record in records[:_ROWS_AT_ONCE])
        return any(samples.name_of(image) for cell in cells for image in _possible_images(cell))

    has_own_columns = not samples.image_columns.isdisjoint(features)
    path_columns = [] if has_own_columns else list(itertools.islice(filter(holds_images, features), 1))

    def cell(record: Mapping[str, Any], column: str) -> Any:
        return _as_in_a_file(record[column])

    rows = (_Row(functools.partial(cell, record)) for record in records)
    return _kept_positions(samples, _Matcher(samples, features, path_columns), rows, split)


class StreamedRows:
    """Decides on each row of a stream by itself. Its images must not be decoded yet."""

    def __init__(self, samples: Samples, features: Any) -> None:
        self._samples = samples
        self._matcher = _Matcher(samples, features or dict.fromkeys(samples.columns))

    def keeps(self, row: Mapping[str, Any]) -> bool:
        verdicts = self._samples.verdicts(self._matcher.candidates(_Row(row.get)))
        if not verdicts:
            _refuse_unknown(self._samples, "a row of the stream")
        if len(verdicts) > 1:
            raise Error("a row of the stream is the same in a sample to keep and in one to drop; use datavet.fix")
        return not verdicts.pop()
