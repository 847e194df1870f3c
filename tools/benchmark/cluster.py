"""Sends millions of tiny images through a real Slurm array and the merge, and kills one task on the way."""

import json
import os
import shutil
import struct
import subprocess
import zlib
from hashlib import blake2b
from multiprocessing import Pool
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from containers import SCHEMA
from harness import HERE, JOBS, Bench, row, settle, table
from local_slurm import local_slurm, wait_until

FILES, TASKS = 200, 20
COPY_EVERY, CUT_EVERY = 1000, 100_000

# Stands in for datavet, and notes what each of its runs has cost.
TIMED = """#!/bin/sh
exec /usr/bin/time --quiet --append --output {costs} --format "$1 %e %U %S %M" {datavet} "$@"
"""
# For each value of a byte, 8 rows of a 1-bit PNG in which each of its bits is a square of 8 pixels.
BANDS = [(b"\0" + bytes(255 * (value >> bit & 1) for bit in range(8))) * 8 for value in range(256)]


def chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


START = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 64, 64, 1, 0, 0, 0, 0))
END = chunk(b"IEND", b"")


def picture(number: int, samples: int) -> bytes:
    """A pattern of its own. A few are an upside-down copy of a distant one, and fewer are cut short."""
    is_copy = number % COPY_EVERY == COPY_EVERY - 1
    original = (number - 10 + samples // 2) % samples if is_copy else number
    squares = blake2b(b"%d" % original, digest_size=8).digest()
    rows = b"".join([BANDS[value] for value in (squares[::-1] if is_copy else squares)])
    stored = b"\x78\x01\x01" + struct.pack("<HH", len(rows), len(rows) ^ 0xFFFF) + rows
    file = START + chunk(b"IDAT", stored + struct.pack(">I", zlib.adler32(rows))) + END
    return file[:300] if number % CUT_EVERY == 5 else file


def write_file(root: Path, index: int, samples: int) -> None:
    numbers = range(index * samples // FILES, (index + 1) * samples // FILES)
    images = pa.array([picture(number, samples) for number in numbers], pa.binary())
    cells = pa.StructArray.from_arrays([images, pa.nulls(len(numbers), pa.string())], ["bytes", "path"])
    rows = pa.Table.from_arrays([cells, pa.array([number % 10 for number in numbers])], schema=SCHEMA)
    path = root / f"data/train-{index:05}-of-{FILES:05}.parquet"
    pq.write_table(rows, path, row_group_size=10_000, use_dictionary=["label"])


def run_array(bench: Bench, root: Path, out: Path) -> Path:
    """Returns the folder of the shards' results."""
    program = bench.scratch / "timed"
    program.write_text(TIMED.format(costs=bench.scratch / "costs", datavet=bench.program))
    program.chmod(0o755)
    # The node claims 16 processors, so this runs as many tasks at once as there are cores.
    environment = os.environ | {
        "DATAVET": str(program),
        "DATAVET_SHARD_SBATCH": f"--cpus-per-task={max(16 // JOBS, 1)}",
    }

    def run(*words: str | Path) -> str:
        return subprocess.check_output(words, env=environment, text=True)

    with local_slurm(environment):
        array = run(HERE.parent / "datavet-slurm", str(TASKS), out, root, "--jobs", "1").split()[0]
        wait_until(lambda: any(file.stat().st_size > bench.samples for file in out.glob("cache/1/*")))
        run("pkill", "-KILL", "--full", f"{bench.program} check --cache-dir {out}/cache/1 ")
        wait_until(lambda: "JobState=FAILED" in run("scontrol", "show", "job", f"{array}_1"))
        run("scontrol", "requeue", f"{array}_1")
        wait_until(lambda: run("squeue", "-h") == "", seconds=36_000)
    return out / "shards" / array


def cluster(bench: Bench) -> None:
    root, out, samples = bench.scratch / "millions", bench.scratch / "results", bench.samples
    (root / "data").mkdir(parents=True)
    with Pool(JOBS) as pool:
        pool.starmap(write_file, [(root, index, samples) for index in range(FILES)])
    settle()
    shards = run_array(bench, root, out)

    costs = [line.split() for line in (bench.scratch / "costs").read_text().splitlines()]
    columns = ("Seconds of the slowest", "Processor µs for each sample", "Peak MiB", "Bytes for each sample")
    table(f"{samples:,} images in {FILES} Parquet files, on {TASKS} tasks", "Step", *columns)
    for step in ("list", "check", "merge"):
        runs = [[float(cell) for cell in cells[1:]] for cells in costs if cells[0] == step]
        slowest, peak = max(run[0] for run in runs), 1024 * max(run[3] for run in runs)
        each = sum(run[1] + run[2] for run in runs) / samples
        row(step, f"{slowest:.1f}", f"{each * 1e6:.1f}", f"{peak / 2**20:.0f}", f"{peak / samples:.0f}")

    summary = json.loads((out / "summary.json").read_text())
    groups = len((out / "duplicates.jsonl").read_text().splitlines())
    requeued = json.loads((shards / "shard-1/shard.json").read_text())
    stored, cached = (sum(file.stat().st_size for file in folder.rglob("*")) for folder in (shards, out / "cache"))
    print(
        f"\nThe merge judged {summary['samples']:,} samples. It quarantined {summary['quarantined']:,} for "
        f"{len(range(5, samples, CUT_EVERY)):,} cut files, and found {groups:,} groups for {samples // COPY_EVERY:,} "
        f"planted copies.\nThe killed task decoded {requeued['probed']:,} of its {requeued['samples']:,} images in its "
        f"second run. A sample takes {stored / samples:.0f} bytes of results and {cached / samples:.0f} of cache."
    )
    shutil.rmtree(root)
    shutil.rmtree(out)
