"""What a check found."""

import functools
import html
import json
import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, TypeVar

from datavet.errors import Error
from datavet.process import run
from datavet.selection import Selection
from datavet.table import SampleTable
from datavet.traced import TracedSelection

Dataset = TypeVar("Dataset")

# Each of these reports every copy of an image but the one to keep.
_RULES_FOR_COPIES = ("duplicate-image", "near-duplicate", "split-leak")


@functools.cache
def _rules_called(name: str) -> tuple[str, ...]:
    if name == "duplicates":
        return _RULES_FOR_COPIES
    explained = run("explain", name, {}, progress=False)
    if explained.status != 0:
        raise Error(f"drop: {explained.complaint}")
    if name.encode() not in explained.printed.partition(b"\n")[0]:
        raise Error(f"drop: {name!r} is not a rule")
    return (name,)


@dataclass(frozen=True)
class Finding:
    """A line of findings.jsonl."""

    rule: str
    severity: Literal["error", "warning", "note"]
    message: str
    hint: str
    repaired: bool
    source: str | None = None
    line: int | None = None
    path: str | None = None
    field: str | None = None
    other: str | None = None
    loader: int | None = None
    index: int | None = None
    """Under `trace`, the index that `dataset[...]` takes."""
    opened: list[str] | None = None
    command: str | None = None

    def __str__(self) -> str:
        place = f"{self.source}:{self.line}" if self.line else self.source
        return " ".join(filter(None, (f"{self.rule}:", place, self.path, self.message)))


@dataclass(frozen=True)
class Result:
    passed: bool
    summary: dict[str, Any] = field(repr=False)
    """summary.json."""
    findings: list[Finding] = field(repr=False)
    quarantined: list[Path] = field(repr=False)
    """The images to leave out, from `root`."""
    root: Path
    out: Path | None
    """The folder that holds clean/ and report.html, if one was given."""
    report: str = field(default="", repr=False, compare=False)
    """report.html, which a notebook shows in place of this object."""
    samples: SampleTable = field(default_factory=SampleTable, repr=False, compare=False)
    """A dict for each line of samples.jsonl, which is read when it is asked for."""
    _selection: Selection | TracedSelection = field(default_factory=Selection, repr=False, compare=False)

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each sample, and the columns of samples.jsonl."""
        return self.samples.to_pandas()

    def kept_indices(self, dataset: Any, split: str | None = None, *, drop: str | Iterable[str] = ()) -> list[int]:
        """The positions of the samples without an error, in any dataset that `filter` takes and that has positions.

        `split` is needed only if a row is in several splits with different verdicts, and the other rows do not say
        which split is meant.
        """
        self._warn_of_other_errors()
        return self._dropping(drop).kept_indices(dataset, split)

    def keeps(self, sample: Mapping[str, Any] | str | os.PathLike[str], *, drop: str | Iterable[str] = ()) -> bool:
        """Whether a sample has no error. Give a sample of a WebDataset, or the path of an image."""
        return self._dropping(drop).keeps(sample)

    def filter(self, dataset: Dataset, *, drop: str | Iterable[str] = ()) -> Dataset:
        """Returns the dataset without the samples in error, and without those that a rule in `drop` reports.

        It takes a Hugging Face dataset, streaming or not, an ImageFolder, a WebDataset, a DataFrame or a list of paths.
        With `drop="duplicates"`, one image of each group of copies stays.
        The result of `trace` takes the dataset that was traced, of any class, and returns a Subset.
        The given dataset stays as it is. Raises Error unless it can tell which sample each row is.
        """
        self._warn_of_other_errors()
        filtered: Dataset = self._dropping(drop).filter(dataset)
        return filtered

    def _dropping(self, drop: str | Iterable[str]) -> Selection | TracedSelection:
        names = [drop] if isinstance(drop, str) else drop
        return self._selection.dropping(frozenset(rule for name in names for rule in _rules_called(name)))

    def _warn_of_other_errors(self) -> None:
        if self._selection.has_errors_of_dataset:
            message = f"{self.root} has errors that leaving out samples does not cure; see the findings, or datavet.fix"
            warnings.warn(message, stacklevel=3)

    def _repr_html_(self) -> str:
        # The frame keeps the report's styles and scripts apart from those of the notebook.
        return (
            '<iframe sandbox="allow-scripts allow-downloads" title="datavet\'s report" '
            f'style="width: 100%; height: 40em; border: 0" srcdoc="{html.escape(self.report)}"></iframe>'
        )


class DatasetError(Error):
    """The dataset does not pass."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        summary, findings = self.result.summary, self.result.findings
        gravest = [f for f in findings if f.severity == "error"] or [f for f in findings if f.severity == "warning"]
        lines = [f"{self.result.root} does not pass: {summary['quarantined']} of {summary['samples']} quarantined"]
        lines += [f"  {finding}" for finding in gravest[:5]]
        lines += [f"  and {len(gravest) - 5} more"] if len(gravest) > 5 else []
        # A file's name must not steer the terminal.
        return "\n".join("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines)


def _read_lines(file: Path) -> list[dict[str, Any]]:
    with file.open("rb") as lines:
        return [json.loads(line) for line in lines]


def read_result(summary: dict[str, Any], folder: Path, lasts: bool) -> Result:
    known = {each.name for each in fields(Finding)}
    records = _read_lines(folder / "findings.jsonl")
    findings = [Finding(**{name: value for name, value in record.items() if name in known}) for record in records]
    quarantined = [Path(os.fsdecode(line)) for line in (folder / "quarantine.txt").read_bytes().splitlines()]
    samples = SampleTable.read(folder / "samples.jsonl")
    return Result(
        passed=summary["passed"],
        summary=summary,
        findings=findings,
        quarantined=quarantined,
        root=Path(summary["root"]),
        out=folder if lasts else None,
        report=(folder / "report.html").read_text(encoding="utf-8"),
        samples=samples,
        _selection=Selection(summary["root"], not summary["clean_is_fit"], samples),
    )
