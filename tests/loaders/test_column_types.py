"""datavet passes a repository of Parquet files exactly if `load_dataset` loads it, whatever its types and its card."""

import json
import subprocess
import uuid
from pathlib import Path

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from conftest import PROGRAM
from pictures import encode, picture

IMAGE = datasets.Features(image=datasets.Image()).arrow_schema


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def images(first, count=2):
    return [{"bytes": encode(picture(first + row), "PNG"), "path": None} for row in range(count)]


def write(columns, card=None):
    """A shard for each of the arrays, which become its column k."""
    Path("set/data").mkdir(parents=True)
    for number, column in enumerate(columns):
        table = pa.table({"image": pa.array(images(2 * number), IMAGE.field(0).type), "k": column})
        pq.write_table(table, f"set/data/train-{number:05}-of-{len(columns):05}.parquet")
    if card:
        Path("set/README.md").write_text(f"---\n{yaml.safe_dump(card)}---\n")


def check(*flags):
    run = subprocess.run([PROGRAM, "check", "set", "--out", "out", *flags], capture_output=True, text=True, check=False)
    assert run.returncode < 2, run.stderr
    findings = map(json.loads, Path("out/findings.jsonl").read_text().splitlines())
    return sorted({finding["rule"] for finding in findings if finding["severity"] == "error"})


def loads():
    try:
        datasets.load_dataset("set", cache_dir="cache")
    except (datasets.exceptions.DatasetsError, ValueError):
        return False
    return True


def declared(**form):
    return {"dataset_info": {"features": [{"name": "image", "dtype": "image"}, {"name": "k", **form}]}}


def configured(name="default", **more):
    return {"configs": [{"config_name": name, "data_files": "data/*", **more}]}


ONES = pa.array([1, 1])
WITH_A = pa.array([{"a": 1}] * 2)
WITH_A_AND_B = pa.array([{"a": 1, "b": 2}] * 2)
ONE_ROW = {"dataset_info": {"splits": [{"name": "train", "num_bytes": 1, "num_examples": 1}]}}
# Whether it loads, the column of each shard, and the card.
CASES = {
    "a further member in a later shard": (False, [WITH_A, WITH_A_AND_B], None),
    "a missing member in a later shard": (True, [WITH_A_AND_B, WITH_A], None),
    "a wider integer that fits": (True, [ONES.cast(pa.int8()), pa.array([127, 0])], None),
    "a wider integer that does not fit": (False, [ONES.cast(pa.int8()), pa.array([128, 0])], None),
    "a negative integer after unsigned ones": (False, [ONES.cast(pa.uint8()), pa.array([-1, 0])], None),
    "a map": (False, [pa.array([[("a", 1)]] * 2, pa.map_(pa.string(), pa.int64()))], None),
    "a UUID": (False, [pa.array([uuid.UUID(int=1).bytes] * 2, pa.uuid())], None),
    "a time": (True, [ONES.cast(pa.timestamp("ms"))], None),
    "words under int64": (False, [pa.array(["a", "b"])], declared(dtype="int64")),
    "digits under int64": (True, [pa.array(["1", "2"])], declared(dtype="int64")),
    "lists under int64": (False, [pa.array([[1], [2]])], declared(dtype="int64")),
    "lists under a list": (True, [pa.array([[1], [2]])], declared(list="int64")),
    "300 under uint8": (False, [pa.array([300, 1])], declared(dtype="uint8")),
    "the dtype str": (False, [pa.array(["a", "b"])], declared(dtype="str")),
    "a member that the card lacks": (False, [WITH_A_AND_B], declared(struct=[{"name": "a", "dtype": "int64"}])),
    "a slash in a configuration's name": (False, [ONES], configured("a/b")),
    "a filter that the counts reflect": (True, [pa.array([1, 2])], configured(filters=[["k", "==", 1]]) | ONE_ROW),
}


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_is_that_of_the_loader(name):
    is_sound, columns, card = CASES[name]
    write(columns, card)
    assert loads() == is_sound
    assert (check() == []) == is_sound


def test_a_row_group_of_over_two_gibibytes():
    Path("set").mkdir()
    padded = {"bytes": images(0)[0]["bytes"] + bytes(22_000_000), "path": None}
    table = pa.concat_tables([pa.Table.from_pylist([{"image": padded}], IMAGE)] * 100)
    pq.write_table(table, "set/train.parquet", compression="zstd", use_dictionary=False, write_batch_size=1)
    assert not loads()
    assert check() == ["unloadable-column"]


def test_a_dictionary_that_expands_without_measure_is_refused():
    Path("set").mkdir()
    padded = images(0)[0]["bytes"] + bytes(20_000_000)
    column = pa.DictionaryArray.from_arrays([0] * 300, pa.array([padded]))
    pq.write_table(pa.table({"image": column}), "set/train.parquet", dictionary_pagesize_limit=1 << 30)
    run = subprocess.run([PROGRAM, "check", "set"], capture_output=True, text=True, check=False)
    assert run.returncode == 2
    assert "past the limit for a table" in run.stderr


@pytest.mark.parametrize(("blocks", "errors"), [(1, []), (2, ["image-block-count"])])
def test_conversations_under_the_feature_json(blocks, errors):
    prompt = {"role": "user", "content": [{"type": "image"}] * blocks + [{"type": "text", "text": "What is it?"}]}
    turns = [prompt, {"role": "assistant", "content": "Noise."}]
    features = datasets.Features(
        messages=datasets.List({"role": datasets.Value("string"), "content": datasets.Json()}),
        images=datasets.List(datasets.Image()),
    )
    rows = [{"messages": turns, "images": [image]} for image in images(0, 3)]
    datasets.Dataset.from_list(rows, features).to_parquet("set/train.parquet")
    assert check("--rules", "trl") == errors


def test_boxes_under_the_feature_json():
    features = datasets.Features(image=datasets.Image(), objects=datasets.Json())
    boxes = [[1, 1, 9, 9], [2, 2, 9, 9], [1, 1, -5, 9]]
    rows = [
        {"image": image, "objects": {"bbox": [box], "category": [0]}}
        for image, box in zip(images(0, 3), boxes, strict=True)
    ]
    datasets.Dataset.from_list(rows, features).to_parquet("set/train.parquet")
    assert check() == ["empty-box"]


def test_a_repository_whose_only_table_ends_in_parq():
    write([pa.array([1, 2])])
    Path("set/data/train-00000-of-00001.parquet").rename("set/data/train.parq")
    assert check() == ["table-extension"]
    assert not loads()
