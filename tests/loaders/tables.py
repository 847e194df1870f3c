"""Parquet and Arrow files, and the cards that describe them, as bytes."""

import tempfile
from pathlib import Path

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import yaml


def table_of(rows, features):
    """Unlike `Dataset.from_list`, it lets faulty values through."""
    return pa.Table.from_pylist(rows, schema=features.arrow_schema)


def as_parquet(table, **options):
    stream = pa.BufferOutputStream()
    pq.write_table(table, stream, **options)
    return stream.getvalue().to_pybytes()


def as_stream(table):
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)
    return stream.getvalue().to_pybytes()


def read_table(path):
    return (
        pq.ParquetFile(path).read() if path.suffix == ".parquet" else pa.ipc.open_stream(path.read_bytes()).read_all()
    )


def card(metadata):
    return f"---\n{yaml.safe_dump(metadata, sort_keys=False)}---\n# Pictures\n\nOf small animals.\n".encode()


def info(features, counts):
    """An entry of a card's `dataset_info`."""
    splits = [{"name": name, "num_bytes": 1000, "num_examples": count} for name, count in counts.items()]
    return {"features": features._to_yaml_list(), "splits": splits, "download_size": 2000, "dataset_size": 2000}


def saved(tables, shards):
    """The files that the real `save_to_disk` writes for the table of each split."""
    with tempfile.TemporaryDirectory() as folder:
        splits = datasets.DatasetDict({name: datasets.Dataset(table) for name, table in tables.items()})
        splits.save_to_disk(folder, num_shards=shards)
        paths = [path for path in sorted(Path(folder).rglob("*")) if path.is_file()]
        return {str(path.relative_to(folder)): path.read_bytes() for path in paths}
