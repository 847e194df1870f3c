"""The Python package leaves out of real datasets exactly the samples that would break training."""

import html
import io
import json
import pickle
import re
import shutil
import sys
import tarfile
from pathlib import Path

import datasets
import pictures
import pyarrow
import pyarrow.parquet
import pytest
import torchvision
import webdataset
from conftest import PROGRAM

PROJECT = Path(__file__).parents[2]
sys.path.insert(0, str(PROJECT / "python"))

import _datavet_command  # noqa: E402
import datavet  # noqa: E402

_datavet_command.PROGRAM = str(PROGRAM)
CUT, BAD_LABEL = 2, 5
SOUND = [0, 1, 3, 4, 6, 7]


def jpeg(number):
    whole = pictures.encode(pictures.picture(number))
    return whole[: len(whole) * 2 // 3] if number == CUT else whole


def label(number):
    return 9 if number == BAD_LABEL else number % 2


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)


def write_class_folders(root):
    for number in range(8):
        write(f"{root}/{'cat' if number % 2 == 0 else 'dog'}/{number}.jpg", jpeg(number))


def write_imagefolder(root):
    rows = [{"file_name": f"{number}.jpg", "label": label(number), "number": number} for number in range(8)]
    for number in range(8):
        write(f"{root}/{number}.jpg", jpeg(number))
    write(f"{root}/metadata.jsonl", "".join(json.dumps(row) + "\n" for row in rows).encode())


def write_shards(root):
    """Both shards use the same keys."""
    Path(root).mkdir()
    for shard in range(2):
        with tarfile.open(f"{root}/{shard}.tar", "w", format=tarfile.USTAR_FORMAT) as archive:
            for key in range(4):
                number = 4 * shard + key
                for kind, content in ("jpg", jpeg(number)), ("cls", b"%d" % label(number)), ("txt", b"%d" % number):
                    member = tarfile.TarInfo(f"{key}.{kind}")
                    member.size = len(content)
                    archive.addfile(member, io.BytesIO(content))


def write_table(name, numbers):
    rows = [{"image": {"bytes": jpeg(n), "path": None}, "label": label(n), "number": n} for n in numbers]
    features = datasets.Features(image=datasets.Image(), label=datasets.Value("int64"), number=datasets.Value("int64"))
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows, features.arrow_schema), name)


def decoded_numbers(dataset):
    return [row["number"] for row in dataset]


def test_an_image_folder(tmp_path):
    write_class_folders("data")
    Path("link").symlink_to("data")
    whole = torchvision.datasets.ImageFolder("link")
    result = datavet.check("data")
    kept = result.filter(whole)
    assert (len(whole), len(kept), kept.classes) == (8, 7, ["cat", "dog"])
    assert [target for _, target in kept] == kept.targets == [0, 0, 0, 1, 1, 1, 1]
    assert result.kept_indices(whole) == [0, 2, 3, 4, 5, 6, 7]
    shutil.copytree("data", "other")
    with pytest.raises(datavet.Error, match="which is what datavet checked"):
        result.filter(torchvision.datasets.ImageFolder("other"))


def test_a_hugging_face_imagefolder_even_when_shuffled(tmp_path):
    write_imagefolder("data")
    whole = datasets.load_dataset("imagefolder", data_dir="data")
    result = datavet.check("data", num_classes=2)
    assert decoded_numbers(result.filter(whole)["train"]) == SOUND
    assert sorted(decoded_numbers(result.filter(whole["train"].shuffle(seed=1)))) == SOUND


def test_a_sample_whose_repair_is_only_in_clean_is_left_out(tmp_path):
    write_imagefolder("data")
    Path("data/metadata.jsonl").write_text(Path("data/metadata.jsonl").read_text().replace("7.jpg", "7.JPG"))
    result = datavet.check("data", num_classes=2)
    assert result.summary["repaired"] == 1
    whole = datasets.load_dataset("imagefolder", data_dir="data", split="train")
    assert decoded_numbers(result.filter(whole)) == SOUND[:-1]


def test_parquet_rows_are_found_by_their_position_in_the_split(tmp_path):
    write_table("hub/data/train-00000-of-00002.parquet", [0, 1])
    write_table("hub/data/train-00001-of-00002.parquet", [2, 3])
    write_table("hub/data/validation-00000-of-00001.parquet", [4, 5, 6, 7])
    whole = datasets.load_dataset("hub")
    result = datavet.check("hub", num_classes=2)
    kept = result.filter(whole)
    assert (decoded_numbers(kept["train"]), decoded_numbers(kept["validation"])) == ([0, 1, 3], [4, 6, 7])
    assert result.kept_indices(whole["validation"]) == [0, 2, 3]
    for changed in (whole["train"].select([3, 2, 1, 0]), whole["train"].select(range(3))):
        with pytest.raises(datavet.Error, match="before any are selected or shuffled"):
            result.filter(changed)


def test_the_positions_of_one_split_are_not_applied_to_another(tmp_path):
    write_table("hub/data/validation-00000-of-00001.parquet", [4, 5, 6, 7])
    result = datavet.check("hub", num_classes=2)
    write_table("hub/data/test-00000-of-00001.parquet", [0, 1, 3, 4])
    with pytest.raises(datavet.Error, match="no split 'test'"):
        result.filter(datasets.load_dataset("hub", split="test"))


def test_a_webdataset(tmp_path):
    write_shards("data")
    result = pickle.loads(pickle.dumps(datavet.check("data", num_classes=2)))
    whole = webdataset.WebDataset("data/{0..1}.tar", shardshuffle=False)
    assert [int(sample["txt"]) for sample in result.filter(whole).decode("pil")] == SOUND
    assert sum(1 for _ in whole) == 8
    through_hugging_face = datasets.load_dataset("webdataset", data_files="data/*.tar", split="train")
    assert [int(row["txt"]) for row in result.filter(through_hugging_face)] == SOUND


def test_an_error_that_no_filter_cures_is_a_warning(tmp_path):
    write_class_folders("data")
    result = datavet.check("data", num_classes=1)
    with pytest.warns(UserWarning, match="leaving out samples does not cure"):
        result.filter(torchvision.datasets.ImageFolder("data"))


def test_fix_and_undo(tmp_path):
    write_imagefolder("data")
    fixed = datavet.fix("data", to="fixed", num_classes=2)
    assert fixed.passed
    assert decoded_numbers(datasets.load_dataset("imagefolder", data_dir=fixed.root, split="train")) == SOUND
    assert datavet.fix("data", in_place=True, num_classes=2).summary["samples"] == 6
    assert datavet.undo("data").startswith("Restored")
    assert datavet.check("data").summary["samples"] == 8
    with pytest.raises(datavet.Error, match="either --to DIR or --in-place"):
        datavet.fix("data")


def test_a_notebook_gets_progress_and_the_report(tmp_path, monkeypatch, capsys):
    write_imagefolder("data")
    datavet.check("data")
    assert capsys.readouterr() == ("", "")
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    # Each image takes so long to open that the bar is drawn.
    slow = {"FAULT_FOLDER": str(tmp_path / "data"), "FAULT_DELAY_US": "60000"}
    for name, value in (slow | {"LD_PRELOAD": str(PROGRAM.parents[1] / "tests/libfile-faults.so")}).items():
        monkeypatch.setenv(name, value)
    result = datavet.check("data")
    assert re.search(r"\rChecking \[[#.]+\] +\d+%", capsys.readouterr().out)
    (page,) = re.findall('srcdoc="([^"]*)"', result._repr_html_())
    assert html.unescape(page) == result.report
    assert "truncated-image" in result.report


def test_the_examples_of_the_manual_run(tmp_path):
    write_class_folders("pets")
    write_imagefolder("data")
    write_shards("shards")
    page = (PROJECT / "docs/python.md").read_text()
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert (len(names["rows"]), len(names["pets"]), sum(1 for _ in names["stream"])) == (6, 7, 6)
