"""Times datavet beside its peers on copies of your photos, and prints Markdown tables."""

import argparse
import itertools
import os
import shlex
import shutil
import tempfile
from pathlib import Path

import accuracy
import changes
import cluster
import containers
import datasets
import later_runs
import layouts
import s3
import tracing
from harness import BUILD, JOBS, Bench, peer, row, settle, table, write_files
from measure import Command, peak_mib, race, seconds


def compare(bench: Bench, title: str, images: list[bytes], count: int, checker: str) -> None:
    root = bench.copies(images, count)
    # The checkers' verdicts are not compared here, only their times.
    each = f"find {shlex.quote(str(root / 'images'))} -type f -print0 | xargs -0 -P{JOBS} -n100 {checker}; true"
    commands = {
        "Pillow loop": peer("pillow", root / "images", 1),
        "Pillow pool": peer("pillow", root / "images"),
        "OpenCV pool": peer("opencv", root / "images"),
        checker: Command(["sh", "-c", each]),
        "datavet": bench.datavet(root, "--no-cache"),
        "datavet --fast": bench.datavet(root, "--no-cache", "--fast"),
    }
    if bench.other_build:
        other = bench.datavet(root, "--no-cache", "--out", str(bench.scratch / "other"))
        commands["other build"] = Command([str(bench.other_build), *other.words[1:]])
    times = race(commands, bench.rounds)
    table(f"{count:,} {title}", "Tool", "Seconds", "Against the Pillow pool", f"Against `{checker}`", "Peak MiB")
    for name, command in commands.items():
        ratios = (f"{times[other] / times[name]:.1f}x" for other in ("Pillow pool", checker))
        row(name, f"{times[name]:.2f}", *ratios, f"{peak_mib(command):.0f}")


def formats(bench: Bench) -> None:
    compare(bench, "baseline JPEGs", datasets.recoded(bench.jpegs), 3000, "jpeginfo -c")
    compare(bench, "distinct JPEGs", datasets.collages(bench.jpegs, 3000), 3000, "jpeginfo -c")
    compare(bench, "progressive JPEGs", datasets.recoded(bench.jpegs, "-progressive"), 1500, "jpeginfo -c")
    compare(
        bench, "photos as PNG", bench.pngs or datasets.as_pngs(datasets.collages(bench.jpegs, 600)), 600, "pngcheck -q"
    )


def time_reruns(bench: Bench, title: str, images: list[bytes]) -> None:
    root = bench.copies(images, 10_000)
    numbers = itertools.count(10_000)

    def change_ten() -> None:
        for path in sorted((root / "images").iterdir())[::1000]:
            path.write_bytes(datasets.marked(path.read_bytes(), next(numbers)))
        settle()

    commands = {
        "Empty cache": Command(bench.datavet(root).words, prepare=bench.clear_cache),
        "Nothing changed": bench.datavet(root),
        "Ten files changed": Command(bench.datavet(root).words, prepare=change_ten),
        "A new checkout": Command(
            bench.datavet(bench.scratch / "checkout").words,
            prepare=lambda: shutil.copytree(root, bench.scratch / "checkout", dirs_exist_ok=True),
        ),
    }
    times = race(commands, bench.rounds)
    table(f"10,000 {title}, with the cache", "Run", "Seconds", "Against the empty cache")
    for name in commands:
        row(name, f"{times[name]:.3f}", f"{times['Empty cache'] / times[name]:.1f}x")
    shutil.rmtree(bench.scratch / "checkout")


def reruns(bench: Bench) -> None:
    time_reruns(bench, "copies of the JPEGs", bench.jpegs)
    time_reruns(bench, "distinct JPEGs", datasets.collages(bench.jpegs, 10_000))


def tars(bench: Bench) -> None:
    table(
        f"Eight compressed tar shards, {JOBS} jobs",
        "Compression",
        "Seconds",
        "Against 1 job",
        "Against 1 job on one core",
    )
    root = bench.scratch / "tars"
    for compression, samples in (("gz", 500), ("bz2", 100)):
        write_files(root, layouts.compressed_shards(bench.jpegs, compression, samples))
        commands = {
            "usual": bench.datavet(root, "--no-cache"),
            "alone": bench.datavet(root, "--no-cache", "--jobs", "1"),
        }
        # One job takes more than one core, since the next samples are unpacked while its worker decodes.
        commands["pinned"] = Command(
            ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), *commands["alone"].words]
        )
        times = race(commands, bench.rounds)
        ratios = (f"{times[other] / times['usual']:.2f}x" for other in ("alone", "pinned"))
        row(compression, f"{times['usual']:.2f}", *ratios)
        shutil.rmtree(root)


def jobs(bench: Bench) -> None:
    root = bench.copies(bench.jpegs, 10_000)
    slow = {"LD_PRELOAD": str(BUILD / "tests/libfile-faults.so"), "FAULT_FOLDER": str(root), "FAULT_DELAY_US": "5000"}
    table(f"10,000 JPEGs, `--no-cache`, {JOBS} jobs", "Mode", "Against 1 job", "Time with 5 ms of latency")
    for flags in ([], ["--fast"]):
        usual = bench.datavet(root, "--no-cache", *flags)
        alone = bench.datavet(root, "--no-cache", "--jobs", "1", *flags)
        times = race({"usual": usual, "alone": alone, "slow": Command(usual.words, slow)}, bench.rounds)
        ratios = (f"{times[other] / times['usual']:.2f}x" for other in ("alone", "slow"))
        row(flags[0] if flags else "default", *ratios)


def rows(bench: Bench) -> None:
    table("Many rows over 1,000 cached images", "Rows", "Seconds", "Rows a second", "Peak MiB")
    for count in (100_000, 1_000_000):
        commands = {f"{count:,}": bench.datavet(bench.copies(bench.jpegs, 1000, count), "--num-classes", "10")}
        if bench.other_build:
            elsewhere = ["--out", str(bench.scratch / "other"), "--cache-dir", str(bench.scratch / "other-cache")]
            words = [str(bench.other_build), *commands[f"{count:,}"].words[1:], *elsewhere]
            commands[f"{count:,}, other build"] = Command(words)
        for command in commands.values():
            seconds(command)
        for name, took in race(commands, bench.rounds).items():
            row(name, f"{took:.2f}", f"{round(count / took, -3):,.0f}", f"{peak_mib(commands[name]):.0f}")


def memory(bench: Bench) -> None:
    root = bench.copies([datasets.vast_png(bench.scratch, bench.jpegs[0])], 6)
    table("Six PNGs of 100 megapixels", "`--max-memory`", "Seconds", "Peak MiB")
    for limit in ("4G", "1G"):
        command = bench.datavet(root, "--no-cache", "--max-memory", limit)
        row(limit, f"{seconds(command):.1f}", f"{peak_mib(command):.0f}")


def coco(bench: Bench) -> None:
    file = datasets.write_coco(bench.scratch / "coco")
    settle()
    commands = {"pycocotools, loading": peer("pycocotools", file), "datavet --fast": bench.datavet(file, "--fast")}
    commands["datavet --fast"].prepare = bench.clear_cache
    times = race(commands, bench.rounds)
    title = f"A COCO file of {file.stat().st_size / 1e6:.0f} MB, with 860,000 annotations of 118,287 identical pictures"
    table(title, "Tool", "Seconds", "Against pycocotools", "Peak MiB")
    for name, command in commands.items():
        ratio = times["pycocotools, loading"] / times[name]
        row(name, f"{times[name]:.1f}", f"{ratio:.1f}x", f"{peak_mib(command):.0f}")


def parquet(bench: Bench) -> None:
    root = bench.scratch / "parquet"
    count = containers.write_parquet(root, bench.jpegs)
    settle()
    commands = {"pyarrow and Pillow pool": peer("pyarrow", root), "datavet": bench.datavet(root, "--no-cache")}
    commands["datavet --fast"] = bench.datavet(root, "--no-cache", "--fast")
    times = race(commands, bench.rounds)
    table(f"{count:,} JPEGs in Parquet, in row groups of 100 MB", "Tool", "Seconds", "Against the pool", "Peak MiB")
    for name, command in commands.items():
        ratio = times["pyarrow and Pillow pool"] / times[name]
        row(name, f"{times[name]:.2f}", f"{ratio:.1f}x", f"{peak_mib(command):.0f}")
    shutil.rmtree(root)


def zips(bench: Bench) -> None:
    root = bench.copies(bench.jpegs, 5000)
    paths = {"Unpacked": root} | containers.write_zips(root)
    settle()
    commands = {name: bench.datavet(path, "--no-cache") for name, path in paths.items()}
    times = race(commands, bench.rounds)
    table("5,000 JPEGs in a zip file", "Form", "Seconds", "Time against the folder", "Peak MiB")
    for name, command in commands.items():
        row(name, f"{times[name]:.2f}", f"{times[name] / times['Unpacked']:.2f}x", f"{peak_mib(command):.0f}")


def bucket(bench: Bench) -> None:
    root = bench.copies(bench.jpegs, 3000)
    table("3,000 JPEGs in S3", "Form", "Seconds from disk", "From S3", "With 20 ms of latency", "Against none")
    for cells in s3.time_latency(root, bench.scratch, lambda path: bench.datavet(path, "--no-cache"), bench.rounds):
        row(*cells)


def growth(bench: Bench) -> None:
    columns = ("Seconds for 10,000", "For 100,000", "Ratio", "Peak MiB for 10,000", "For 100,000")
    table("Each layout at ten times the size, `--no-cache`", "Layout", *columns)
    root = bench.scratch / "growing"
    for writer in [*layouts.WRITERS, containers.parquet]:
        times, peaks = [], []
        for count in (10_000, 100_000):
            write_files(root, writer(count))
            command = bench.datavet(root, "--no-cache")
            times.append(seconds(command))
            peaks.append(f"{peak_mib(command):.0f}")
            shutil.rmtree(root)
        row(writer.__name__, *(f"{took:.1f}" for took in times), f"{times[1] / times[0]:.1f}x", *peaks)


def builds(bench: Bench) -> None:
    """Compares with --other-build where the stages cost more than decoding does."""
    if not bench.other_build:
        return
    table("Against the other build, `--no-cache`", "Dataset", "Seconds", "Time", "Peak MiB", "Memory")

    def add_row(title: str, root: Path) -> None:
        ours = bench.datavet(root, "--no-cache")
        other = Command([str(bench.other_build), *ours.words[1:]])
        times = race({"ours": ours, "other": other}, bench.rounds)
        peak = peak_mib(ours)
        time_ratio, memory_ratio = times["ours"] / times["other"], peak / peak_mib(other)
        row(title, f"{times['ours']:.2f}", f"{time_ratio:.2f}x", f"{peak:.0f}", f"{memory_ratio:.2f}x")
        shutil.rmtree(root)

    root = bench.scratch / "compared"
    for writer in layouts.WRITERS:
        write_files(root, writer(20_000))
        add_row(f"{writer.__name__}, 20,000 samples", root)
    write_files(root, layouts.compressed_shards(bench.jpegs, "bz2", 50))
    add_row("8 tar.bz2 shards of photos", root)


def main() -> None:
    every = (formats, reruns, jobs, rows, memory, coco, tars, parquet, zips, bucket, growth, builds)
    parts = {
        part.__name__: part
        for part in (*every, *accuracy.PARTS, changes.diffs, *later_runs.PARTS, cluster.cluster, tracing.tracing)
    }
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="folders of healthy JPEG and PNG photos")
    parser.add_argument("--only", action="append", choices=list(parts), help="run only this part")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each command, whose median is shown")
    parser.add_argument("--program", type=Path, default=BUILD / "bin/datavet", help="the datavet to measure")
    parser.add_argument("--other-build", type=Path, help="another datavet program, to time beside this one")
    parser.add_argument(
        "--noisy", type=Path, help="class folders, beside a FOLDER.wrong.txt that lists their wrong labels"
    )
    parser.add_argument("--samples", type=int, default=10_000_000, help="the size of the dataset for the cluster")
    arguments = parser.parse_args()
    jpegs, pngs = (datasets.read_images(arguments.folders, start) for start in (b"\xff\xd8", b"\x89PNG"))
    if not jpegs:
        parser.error("the folders hold no JPEG")
    with tempfile.TemporaryDirectory(prefix="datavet-bench-") as scratch:
        for name in arguments.only or parts:
            options = (arguments.rounds, arguments.other_build, arguments.noisy, arguments.samples, arguments.program)
            parts[name](Bench(Path(scratch), jpegs, pngs, *options))


if __name__ == "__main__":
    main()
