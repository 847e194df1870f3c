"""What all the parts of the benchmark share."""

import os
import shutil
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import datasets
import layouts
from measure import Command

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
JOBS = len(os.sched_getaffinity(0))


@dataclass
class Bench:
    scratch: Path
    jpegs: list[bytes]
    pngs: list[bytes]
    rounds: int
    other_build: Path | None
    noisy: Path | None
    samples: int
    program: Path

    def datavet(self, root: Path | str, *flags: str) -> Command:
        places = ["--out", str(self.scratch / "out"), "--cache-dir", str(self.scratch / "cache")]
        return Command([str(self.program), "check", str(root), "--config", "none", *places, *flags])

    def copies(self, images: list[bytes], count: int, rows: int | None = None, name: str = "set") -> Path:
        shutil.rmtree(self.scratch / name, ignore_errors=True)
        root = datasets.write_copies(self.scratch / name, images, count, rows)
        settle()
        return root

    def clear_cache(self) -> None:
        shutil.rmtree(self.scratch / "cache", ignore_errors=True)


def settle() -> None:
    """Waits until new files are on disk, and old enough for the cache to trust their identity."""
    os.sync()
    time.sleep(2.1)


def write_files(root: Path, files: layouts.Files) -> None:
    for name, content in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    settle()


def table(title: str, *columns: str) -> None:
    print(f"\n{title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def peer(name: str, path: Path, jobs: int = JOBS) -> Command:
    needs_pytorch = name in ("transformers", "cleanlab", "ultralytics", "import-ultralytics")
    python = BUILD / "loaders/bin/python" if needs_pytorch else sys.executable
    return Command([str(python), str(HERE / "peers.py"), name, str(path), str(jobs)], {"TQDM_DISABLE": "1"})
