"""Finds what would break training in an image dataset. At the top of a training script:

datavet.check("data", num_classes=10, raise_on_failure=True)
"""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

__all__ = ["DatasetError", "Error", "Finding", "Result", "check"]

_PROGRAM = str(Path(__file__).parent / "bin" / "datavet")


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


class Error(Exception):
    """datavet could not do the check."""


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


def _flags(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    if isinstance(value, Mapping):
        value = [f"{key}={item}" for key, item in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        items = [str(item) for item in value]
        if any("," in item for item in items):
            raise Error(f"{name}: an item holds a comma; give the list in a file or in datavet.yaml")
        value = ",".join(items)
    return [f"{flag}={value}"]


def _read_result(summary: dict[str, Any], folder: Path, lasts: bool) -> Result:
    known = {each.name for each in fields(Finding)}
    with (folder / "findings.jsonl").open("rb") as lines:
        findings = [Finding(**{k: v for k, v in json.loads(line).items() if k in known}) for line in lines]
    quarantined = [Path(os.fsdecode(line)) for line in (folder / "quarantine.txt").read_bytes().splitlines()]
    return Result(summary["passed"], summary, findings, quarantined, Path(summary["root"]), folder if lasts else None)


def check(
    path: str | os.PathLike[str],
    *,
    num_classes: int | None = None,
    classes: Iterable[str] | str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    raise_on_failure: bool = False,
    **settings: object,
) -> Result:
    """Runs `datavet check` in a process of its own.

    Each flag is a keyword, as in `fast=True`, `max_quarantined="1%"` or `set={"tiny-image": "error"}`. Without `out`,
    the files go to a temporary folder, so the ranks of a distributed job can all call this at once.

    Raises Error if the check cannot be done and, with `raise_on_failure`, DatasetError if the dataset does not pass.
    """
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()) if out is None else out).absolute()
        settings |= {"num_classes": num_classes, "classes": classes, "out": folder, "format": "json"}
        flags = [flag for name, value in settings.items() for flag in _flags(name, value)]
        done = subprocess.run([_PROGRAM, "check", *flags, Path(path).absolute()], capture_output=True)
        summary = json.loads(done.stdout) if done.returncode in (0, 1) else {}
        if "passed" not in summary:
            said = done.stderr.decode(errors="backslashreplace").strip().removeprefix("datavet: ")
            raise Error(said or f"datavet gave no verdict, and status {done.returncode}")
        result = _read_result(summary, folder, out is not None)
    if raise_on_failure and not result.passed:
        raise DatasetError(result)
    return result
