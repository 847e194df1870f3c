"""Times a check of a bucket with and without latency."""

import tarfile
from collections.abc import Callable
from pathlib import Path

from measure import Command, race
from object_store import Proxy, seaweedfs, variables

LATENCY = 0.02


def write_shards(root: Path, to: Path, count: int = 4) -> Path:
    to.mkdir()
    images = sorted(file for file in (root / "images").rglob("*") if file.is_file())
    for shard in range(count):
        with tarfile.open(to / f"{shard:05}.tar", "w") as tar:
            for image in images[shard::count]:
                tar.add(image, image.name)
    return to


def time_latency(root: Path, scratch: Path, check: Callable[[str], Command], rounds: int) -> list[list[str]]:
    """For the images in `root` as objects and as tar shards: the seconds from disk, from S3, and with latency."""
    folders = {"An object each": root, "Four tar shards": write_shards(root, scratch / "shards")}
    rows = []
    with seaweedfs(scratch / "seaweedfs") as server, Proxy(server.port) as near, Proxy(server.port, LATENCY) as far:
        for title, folder in folders.items():
            server.upload(folder, f"bench/{folder.name}")
            words = check(f"s3://bench/{folder.name}").words
            commands = {
                "disk": check(str(folder)),
                "near": Command(words, variables(near.port)),
                "far": Command(words, variables(far.port)),
            }
            times = race(commands, rounds)
            rows.append([title, *(f"{took:.2f}" for took in times.values()), f"{times['far'] / times['near']:.2f}x"])
    return rows
