"""Small images, small changes to large datasets, and the tools that a user would pick instead."""

import io
import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import containers
import datasets
from harness import Bench, peer, row, table, write_files
from measure import Command, race, seconds

SHARDS = 20


def small(bench: Bench) -> None:
    count = 200_000
    root = bench.scratch / "small"
    images = datasets.collages(bench.jpegs, count, (64, 64), quality=75)
    write_files(root, ((f"class-{number % 200}/{number}.jpg", image) for number, image in enumerate(images)))
    first_runs = {
        "Pillow pool": peer("pillow", root),
        "datavet, with an empty cache": Command(bench.datavet(root).words, prepare=bench.clear_cache),
    }
    times = race(first_runs, bench.rounds)
    table(f"{count:,} JPEGs of 64 by 64", "Tool", "Seconds", "Against the Pillow pool")
    for name, took in times.items():
        row(name, f"{took:.1f}", f"{times['Pillow pool'] / took:.1f}x")

    more = iter(range(count, 2 * count))

    def add_ten() -> None:
        for _, number in zip(range(10), more, strict=False):
            (root / f"class-0/{number}.jpg").write_bytes(datasets.marked(images[number - count], number))

    find = "find, with a stat of each file"
    later_runs = {
        find: Command(["find", str(root), "-size", "0"]),
        "datavet": Command(bench.datavet(root).words, prepare=add_ten),
    }
    times = race(later_runs, bench.rounds)
    table("Ten files added to those", "Tool", "Seconds", "Time against find")
    for name, took in times.items():
        row(name, f"{took:.2f}", f"{took / times[find]:.1f}x")
    shutil.rmtree(root)


def tar_of(images: list[bytes], numbers: range) -> bytes:
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for number in numbers:
            image = datasets.marked(images[number % len(images)], number)
            for name, content in ((f"{number}.jpg", image), (f"{number}.cls", b"%d" % (number % len(images) % 10))):
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def parquet_of(images: list[bytes], numbers: range) -> bytes:
    return containers.shard(images, [numbers])


def bytes_read_under(root: Path, command: Command) -> int:
    """What the system calls of all its processes have read from the files in a folder."""
    log = root.with_suffix(".strace")
    calls = ["strace", "-ff", "-y", "-s0", "-e", "trace=read,pread64", "-o", str(log)]
    subprocess.run([*calls, *command.words], stdout=subprocess.DEVNULL, check=True)
    total = 0
    for of_thread in root.parent.glob(f"{log.name}.*"):
        lines = [line for line in of_thread.read_text().splitlines() if f"<{root}/" in line]
        total += sum(int(line.rpartition("= ")[2]) for line in lines)
        of_thread.unlink()
    return total


def changed_shard(bench: Bench) -> None:
    size = 400
    root = bench.scratch / "shards"
    writers = {"tar": tar_of, "parquet": parquet_of}
    table(f"One of {SHARDS} shards has changed", "Format", "Share of the bytes that is read", "Against the first run")
    for extension in writers:

        def shard(place: int, first: int, extension: str = extension) -> tuple[str, bytes]:
            return f"train-{place:02}.{extension}", writers[extension](bench.jpegs, range(first, first + size))

        write_files(root, (shard(place, place * size) for place in range(SHARDS)))
        bench.clear_cache()
        first_run = seconds(bench.datavet(root))
        write_files(root, iter([shard(7, SHARDS * size)]))
        later_run = seconds(bench.datavet(root))
        write_files(root, iter([shard(8, (SHARDS + 1) * size)]))
        share = bytes_read_under(root, bench.datavet(root)) / sum(file.stat().st_size for file in root.iterdir())
        row(extension, f"{share:.0%}", f"{first_run / later_run:.1f}x")
        shutil.rmtree(root)


def rivals(bench: Bench) -> None:
    """A first run on a YOLO dataset, beside the tools that a user would pick instead."""
    count = 3000
    root = bench.scratch / "yolo"
    files = [("data.yaml", json.dumps({"train": "images", "val": "images", "names": ["thing"]}).encode())]
    for number, image in enumerate(datasets.collages(bench.jpegs, count)):
        files += [(f"images/{number}.jpg", image), (f"labels/{number}.txt", b"0 0.5 0.5 0.25 0.25\n")]
    write_files(root, iter(files))
    scan = peer("ultralytics", root / "images")
    scan.prepare = lambda: (root / "labels.cache").unlink(missing_ok=True)
    commands = {
        "datavet": Command(bench.datavet(root).words, prepare=bench.clear_cache),
        "datavet --fast": Command(bench.datavet(root, "--fast").words, prepare=bench.clear_cache),
        "Ultralytics' scan, which decodes nothing": scan,
        "Importing Ultralytics, which is part of that": peer("import-ultralytics", root),
        "CleanVision": peer("cleanvision", root / "images"),
    }
    times = race(commands, bench.rounds)
    table(f"{count:,} distinct JPEGs with YOLO labels", "Tool", "Seconds", "Time against datavet")
    for name, took in times.items():
        row(name, f"{took:.2f}", f"{took / times['datavet']:.1f}x")
    shutil.rmtree(root)


PARTS = (small, changed_shard, rivals)
