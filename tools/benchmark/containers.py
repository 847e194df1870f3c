"""Writes datasets as Parquet and as zip files."""

import json
import os
import zipfile
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from datasets import marked
from layouts import PICTURE, Files

FEATURES = {"image": {"_type": "Image"}, "label": {"_type": "ClassLabel", "names": [f"class{n}" for n in range(10)]}}
SCHEMA = pa.schema(
    {"image": pa.struct({"bytes": pa.binary(), "path": pa.string()}), "label": pa.int64()},
    metadata={"huggingface": json.dumps({"info": {"features": FEATURES}})},
)


def shard(images: list[bytes], groups: Iterable[range]) -> bytes:
    """A row group for each range of numbers. The images are plain and uncompressed, as `push_to_hub` stores them."""
    out = pa.BufferOutputStream()
    with pq.ParquetWriter(out, SCHEMA, compression="none", use_dictionary=["label"]) as writer:
        for numbers in groups:
            rows = [{"image": {"bytes": marked(images[n % len(images)], n)}, "label": n % 10} for n in numbers]
            writer.write_table(pa.Table.from_pylist(rows, SCHEMA))
    return bytes(out.getvalue())


def write_parquet(root: Path, images: list[bytes], group_bytes: int = 100_000_000) -> int:
    """Writes a shard of three row groups for each core, so that the peer's pool is kept busy. Returns the rows."""
    shards, groups = len(os.sched_getaffinity(0)), 3
    size = max(1, group_bytes * len(images) // sum(map(len, images)))
    (root / "data").mkdir(parents=True)
    for index in range(shards):
        ranges = (range(group * size, (group + 1) * size) for group in range(index * groups, (index + 1) * groups))
        (root / f"data/train-{index:05}-of-{shards:05}.parquet").write_bytes(shard(images, ranges))
    return shards * groups * size


def parquet(count: int) -> Files:
    """For the benchmark of growth: shards of 1,000 rows, in row groups of 100."""
    for index in range(count // 1000):
        ranges = (range(first, first + 100) for first in range(index * 1000, (index + 1) * 1000, 100))
        yield f"data/train-{index:05}-of-{count // 1000:05}.parquet", shard([PICTURE], ranges)


def write_zips(root: Path) -> dict[str, Path]:
    """Packs the folder beside itself, once with each method."""
    zips = {}
    for name, method in (("stored", zipfile.ZIP_STORED), ("deflated", zipfile.ZIP_DEFLATED)):
        zips[f"Zip, {name}"] = path = root.with_name(f"{name}.zip")
        with zipfile.ZipFile(path, "w", method) as archive:
            for file in sorted(root.rglob("*")):
                archive.write(file, file.relative_to(root))
    return zips
