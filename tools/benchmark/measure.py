"""Runs a command, and measures its time and the memory of all its processes."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

MIB = 1 << 20


@dataclass
class Command:
    words: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    prepare: Callable[[], object] | None = None  # called before each run, and not timed

    def start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(self.words, env=os.environ | self.environment, stdout=subprocess.DEVNULL)

    def require_success(self, process: subprocess.Popen[bytes]) -> None:
        if process.wait() != 0:
            raise SystemExit(f"exit status {process.returncode} from: {' '.join(self.words)}")


def seconds(command: Command) -> float:
    if command.prepare:
        command.prepare()
    start = time.perf_counter()
    command.require_success(command.start())
    return time.perf_counter() - start


def race(commands: dict[str, Command], rounds: int) -> dict[str, float]:
    """The median time of each. They take turns, so that a slow spell of the machine falls on all."""
    times = [{name: seconds(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: statistics.median(lap[name] for lap in times) for name in commands}


def family_memory(process: int) -> int:
    """The proportional set size of a process and all below it, which counts a shared page once."""
    try:
        lines = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()
        children = " ".join(path.read_text() for path in Path(f"/proc/{process}/task").glob("*/children")).split()
    except OSError:
        return 0
    own = sum(int(line.split()[1]) * 1024 for line in lines if line.startswith("Pss:"))
    return own + sum(family_memory(int(child)) for child in children)


def peak_mib(command: Command) -> float:
    """From a run of its own, since watching slows it."""
    if command.prepare:
        command.prepare()
    process, peak = command.start(), 0
    while process.poll() is None:
        peak = max(peak, family_memory(process.pid))
        time.sleep(0.005)
    command.require_success(process)
    return peak / MIB
