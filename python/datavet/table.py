"""samples.jsonl, which has a line for each sample."""

import functools
import json
import mmap
import re
import shutil
import tempfile
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, overload

Sample = dict[str, Any]

_USUAL_COLUMNS = ["id", "split", "path", "content", "rules", "kept", "has_error", "copies"]


class SampleTable(Sequence[Sample]):
    """A dict for each sample, in the order of the dataset. It outlives the folder of results, and a line takes no
    memory until it is read."""

    def __init__(self, text: bytes | mmap.mmap = b"") -> None:
        self._text = text

    @classmethod
    def read(cls, file: Path) -> "SampleTable":
        with file.open("rb") as original, tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            return cls(mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ) if copy.tell() > 0 else b"")

    @functools.cached_property
    def _starts(self) -> "array[int]":
        return array("Q", (line.start() for line in re.finditer(rb".+", self._text)))

    def __len__(self) -> int:
        return len(self._starts)

    @overload
    def __getitem__(self, index: int) -> Sample: ...
    @overload
    def __getitem__(self, index: slice) -> list[Sample]: ...
    def __getitem__(self, index: int | slice) -> Sample | list[Sample]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        start = self._starts[index]
        sample: Sample = json.loads(self._text[start : self._text.find(b"\n", start)])
        return sample

    def __iter__(self) -> Iterator[Sample]:
        return (json.loads(line.group()) for line in re.finditer(rb".+", self._text))

    def __reduce__(self) -> tuple[type["SampleTable"], tuple[bytes]]:
        return SampleTable, (bytes(self._text),)

    def to_pandas(self) -> Any:
        import pandas

        rows = [{name: value for name, value in sample.items() if name != "row"} for sample in self]
        table = pandas.DataFrame(rows)
        return table.reindex(columns=[*table.columns, *(name for name in _USUAL_COLUMNS if name not in table)])
