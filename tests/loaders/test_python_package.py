"""The Python package leaves out of real datasets exactly the samples that would break training."""

import base64
import dataclasses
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
import numpy
import pandas
import pictures
import pyarrow
import pyarrow.parquet
import pytest
import tables
import torch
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
pytestmark = pytest.mark.usefixtures("tmp_path")


def jpeg(number):
    whole = pictures.encode(pictures.picture(number))
    return whole[: len(whole) * 2 // 3] if number == CUT else whole


def label(number):
    return 9 if number == BAD_LABEL else number % 2


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)


def write_rows(name, rows):
    write(name, "".join(json.dumps(row) + "\n" for row in rows).encode())


def write_class_folders(root):
    for number in range(8):
        write(f"{root}/{'cat' if number % 2 == 0 else 'dog'}/{number}.jpg", jpeg(number))


def write_imagefolder(root):
    rows = [{"file_name": f"{number}.jpg", "label": label(number), "number": number} for number in range(8)]
    for number in range(8):
        write(f"{root}/{number}.jpg", jpeg(number))
    write_rows(f"{root}/metadata.jsonl", rows)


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


def test_rows_whose_text_is_withheld_are_filtered_rightly_or_not_at_all(tmp_path):
    write_imagefolder("data")
    Path("data/metadata.jsonl").rename("elsewhere.jsonl")
    Path("data/metadata.jsonl").symlink_to("../elsewhere.jsonl")
    whole = datasets.load_dataset("imagefolder", data_dir="data")["train"]
    assert decoded_numbers(datavet.check("data", num_classes=2).filter(whole)) == SOUND

    rows = [{"file_name": "0.jpg", "label": label, "number": label} for label in (9, 0)]
    write_rows("elsewhere.jsonl", rows)
    whole = datasets.load_dataset("imagefolder", data_dir="data", download_mode="force_redownload")["train"]
    with pytest.raises(datavet.Error, match="may be a sound sample"):
        datavet.check("data", num_classes=2).filter(whole)
    assert decoded_numbers(datavet.check("data", num_classes=2, allow_outside="elsewhere.jsonl").filter(whole)) == [0]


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


def test_a_changed_image_folder_keeps_its_own_targets():
    write_class_folders("data")
    whole = torchvision.datasets.ImageFolder("data")
    whole.targets = list(range(8))
    assert datavet.check("data").filter(whole).targets == [0, 2, 3, 4, 5, 6, 7]


def test_a_dataset_with_lists_of_its_own_is_never_altered():
    class WithWeights(torchvision.datasets.ImageFolder):
        def __init__(self, root):
            super().__init__(root)
            self.weights = list(range(len(self.samples)))

    class Backwards(WithWeights):
        def __getitem__(self, index):
            return super().__getitem__(-1 - index)

    class HandWritten:
        samples = [("data/cat/2.jpg", 0)]

    write_class_folders("data")
    result = datavet.check("data")
    marked = torchvision.datasets.ImageFolder("data")
    marked.weights = list(range(8))
    for whole in (WithWeights("data"), marked):
        kept = result.filter(whole)
        assert (kept.dataset, kept.indices, len(whole.samples)) == (whole, [0, 2, 3, 4, 5, 6, 7], 8)
    for unknown in (Backwards("data"), HandWritten(), torch.utils.data.Subset(Backwards("data"), [0]), [1, 2]):
        with pytest.raises(datavet.Error, match="does not know how"):
            result.filter(unknown)
    assert (result.keeps("data/cat/2.jpg"), result.keeps(Path("data/cat/0.jpg"))) == (False, True)


def test_subsets_and_concatenations_of_image_folders():
    write_class_folders("data")
    result = datavet.check("data")
    whole = torchvision.datasets.ImageFolder("data")
    mixed = torch.utils.data.Subset(whole, [7, 1, -7, 0]) + whole
    numbers = [pictures.recognise(numpy.asarray(image)) for image, _ in result.filter(mixed)]
    assert numbers == [7, 0, 0, 4, 6, 1, 3, 5, 7]
    write("data/cat/later.jpg", jpeg(CUT))
    with pytest.raises(datavet.Error, match="later.jpg is no sample"):
        result.filter(torchvision.datasets.ImageFolder("data"))


def load_parquet():
    write_table("data/b.parquet", [0, 1, 2])
    write_table("data/a.parquet", [3, 4, 5, 6, 7])
    return datasets.load_dataset("parquet", data_files=["data/b.parquet", "data/a.parquet"], split="train")


def load_imagefolder():
    write_imagefolder("data")
    return datasets.load_dataset("imagefolder", data_dir="data", split="train")


def load_manifest():
    """Its paths are text, and are relative to a folder that the loader does not know."""
    for number in range(8):
        write(f"data/images/{number}.jpg", jpeg(number))
    write("data/train.csv", b"image,label,number\n" + b"".join(b"%d.jpg,%d,%d\n" % (n, label(n), n) for n in range(8)))
    return datasets.load_dataset("csv", data_files="data/train.csv", split="train")


def saved_and_loaded(rows):
    rows.save_to_disk("saved")
    return datasets.load_from_disk("saved")


REARRANGEMENTS = {
    "as loaded": lambda rows: rows,
    "shuffle and map": lambda rows: rows.shuffle(1).map(lambda label: {"label": 1 - label}, input_columns="label"),
    "sort and flatten": lambda rows: rows.sort("label").flatten_indices(),
    "select twice": lambda rows: rows.select([5, 2, 2, 7, 7]),
    "concatenate": lambda rows: datasets.concatenate_datasets([rows.select(range(4, 8)), rows, rows]),
    "split": lambda rows: rows.train_test_split(6, seed=0)["test"],
    "other columns": lambda rows: rows.shuffle(2).remove_columns("label").add_column("weight", [0.5] * 8),
    "cast and rename": lambda rows: rows.cast_column("image", datasets.Image()).rename_column("image", "pixels"),
    "format": lambda rows: rows.shuffle(3).with_format("torch"),
    "save": lambda rows: saved_and_loaded(rows.shuffle(4)),
}


@pytest.mark.parametrize("load", [load_parquet, load_imagefolder, load_manifest])
def test_a_row_is_known_wherever_it_is(load):
    rows = load()
    result = datavet.check("data", num_classes=2)
    for name, rearrange in REARRANGEMENTS.items():
        changed = rearrange(rows)
        assert list(result.filter(changed)["number"]) == [n for n in changed["number"] if n in SOUND], name


@pytest.mark.parametrize("load", [load_parquet, load_imagefolder, load_manifest])
def test_a_row_without_its_image_is_refused(load):
    rows = load()
    result = datavet.check("data", num_classes=2)
    other = pictures.picture(11) if load is not load_manifest else "other.jpg"
    replaced = rows.map(lambda _: {"image": other}, input_columns="number")
    for changed in (rows.remove_columns("image"), replaced, datasets.concatenate_datasets([rows, replaced])):
        with pytest.raises(datavet.Error, match="is no sample of"):
            result.filter(changed)
    assert [row["number"] for row in result.filter(rows.to_iterable_dataset())] == SOUND
    with pytest.raises(datavet.Error, match="is no sample of"):
        list(result.filter(replaced.to_iterable_dataset()))


def test_splits_and_configurations_under_any_name():
    for position, split in enumerate(["train", "val", "test", "test_hard"]):
        write_table(f"hub/data/{split}-00000-of-00001.parquet", [position, position + 4])
    kept = datavet.check("hub", num_classes=2).filter(datasets.load_dataset("hub"))
    assert sorted(number for rows in kept.values() for number in rows["number"]) == SOUND

    write_table("two/a/train.parquet", [0, 1, 2])
    rows = [{"photo": {"bytes": jpeg(n), "path": None}, "number": n} for n in (3, 2, 4)] + [{"number": 9}]
    write("two/b/train.parquet", tables.as_parquet(pyarrow.Table.from_pylist(rows)))
    configs = [{"config_name": name, "data_files": f"{name}/*"} for name in "ab"]
    write("two/README.md", tables.card({"configs": configs}))
    result = datavet.check("two")
    kept = [list(result.filter(datasets.load_dataset("two", name, split="train"))["number"]) for name in "ab"]
    assert kept == [[0, 1], [3, 4]]


def test_rows_that_share_an_image_are_told_apart_by_their_other_values():
    write("data/0.jpg", jpeg(0))
    write("data/1.jpg", jpeg(1))
    texts = ["a café", None, "a street", "a door"]
    rows = [{"file_name": f"{n // 3}.jpg", "text": text, "size": {"w": 0.1, "h": 2}} for n, text in enumerate(texts)]
    write_rows("data/metadata.jsonl", rows)
    result = datavet.check("data")
    whole = datasets.load_dataset("imagefolder", data_dir="data", split="train")
    assert list(result.filter(whole.select([3, 2, 1, 0]))["text"]) == ["a door", "a street", "a café"]
    for changed in (whole.remove_columns("text"), whole.map(lambda text: {"text": f"{text}!"}, input_columns="text")):
        with pytest.raises(datavet.Error, match="row 0 may be a sound sample or one with an error"):
            result.filter(changed)
    with pytest.raises(datavet.Error, match="its path does not say"):
        result.keeps("data/0.jpg")


def test_rows_without_an_image():
    for number in range(4):
        write(f"data/{number}.jpg", jpeg(number))
    paths = [str(Path(f"data/{number}.jpg").absolute()) for number in range(4)]
    write_rows("data/train.jsonl", [{"image": path, "label": 0, "weight": 0.1} for path in [None, *paths]])
    whole = datasets.load_dataset("json", data_files="data/train.jsonl", split="train")
    assert datavet.check("data").kept_indices(whole.cast_column("image", datasets.Image())) == [1, 2, 4]


def test_conversations_with_and_without_images():
    def row(prompt, answer, *numbers):
        turns = [{"role": "user", "content": prompt}, {"content": answer, "role": "assistant"}]
        return {
            "messages": turns,
            "images": [f"{number}.jpg" for number in numbers],
            "id": len(prompt) if numbers else "a",
        }

    for number in range(4):
        write(f"data/{number}.jpg", jpeg(number))
    rows = [row("<image>?", "A", 0), row("<image>?", None, 0), row("Hi", "B"), row("Hi", None)]
    write_rows("data/train.jsonl", [*rows, row("<image><image>?", "C", 1, 2), row("<image><image>?", "D", 1, 3)])
    whole = datasets.load_dataset("json", data_files="data/train.jsonl", split="train")
    result = datavet.check("data", set={"column-type": "off"})
    assert result.kept_indices(whole.select([5, 4, 3, 2, 1, 0])) == [0, 3, 5]


def test_images_as_bytes_and_as_base64():
    contents = [jpeg(number) for number in range(6)]
    texts = [base64.b64encode(content).decode() for content in contents]
    for name, cells in {"raw": [*contents, b""], "encoded": [*texts, f"b'{texts[0]}'"]}.items():
        write(f"{name}/train.parquet", tables.as_parquet(pyarrow.table({"image": [*cells, None], "label": [0, 1] * 4})))
        assert datavet.check(name).kept_indices(datasets.load_dataset(name, split="train")) == [0, 1, 3, 4, 5]


def test_of_a_repeated_row_one_stays_and_a_leak_goes_by_its_split():
    write_table("hub/data/train-00000-of-00001.parquet", [0, 1, 0, 3])
    write_table("hub/data/val-00000-of-00001.parquet", [3, 4])
    result = datavet.check("hub", set={"duplicate-image": "error", "split-leak": "error"})
    whole = datasets.load_dataset("hub")
    assert {name: list(rows["number"]) for name, rows in result.filter(whole).items()} == {
        "train": [0, 1],
        "val": [3, 4],
    }
    called_train = datasets.load_dataset("parquet", data_files="hub/data/val-*", split="train")
    assert result.kept_indices(called_train) == [0, 1]
    for unclear in (
        called_train.select([0]),
        datasets.concatenate_datasets([whole["train"], called_train.select([0])]),
    ):
        with pytest.raises(datavet.Error, match="give kept_indices its split"):
            result.filter(unclear)
    assert result.kept_indices(called_train.select([0]), "validation") == [0]


def test_a_result_of_the_first_release_refuses_to_filter():
    write_class_folders("data")
    result = datavet.check("data")
    # Unpickling gives an object the attributes that it had, without calling __init__.
    old = object.__new__(type(result._selection))
    vars(old).update(root=str(result.root), layout="folders", has_errors_of_dataset=False, images=frozenset())
    with pytest.raises(datavet.Error, match="from an earlier datavet"):
        dataclasses.replace(result, _selection=old).filter(torchvision.datasets.ImageFolder("data"))


def test_a_webdataset_whose_samples_cannot_be_told_is_refused():
    write_shards("data")
    whole = webdataset.WebDataset("data/{0..1}.tar", shardshuffle=False)
    with pytest.raises(datavet.Error, match="1.tar is no sample"):
        list(datavet.check("data/0.tar").filter(whole))
    with pytest.raises(datavet.Error, match="before to_tuple"):
        list(datavet.check("data").filter(whole.to_tuple("jpg")))
    with tarfile.open("data/0.tar", "a") as archive, tarfile.open("data/1.tar") as other:
        for member in other.getmembers()[6:9]:
            archive.addfile(member, other.extractfile(member))
    with pytest.raises(datavet.Error, match="has the key '2' for a sound sample and for one with an error"):
        datavet.check("data").filter(whole)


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


def test_the_samples_are_a_sequence_and_a_frame():
    write_imagefolder("set")
    result = pickle.loads(pickle.dumps(datavet.check("set", num_classes=2)))
    assert (len(result.samples), result.samples[-1]["path"], len(result.samples[1:3])) == (8, "7.jpg", 2)
    frame = result.to_pandas()
    assert list(frame.index[frame.kept]) == SOUND
    assert list(frame.label) == [label(number) for number in range(8)]
    assert "truncated-image" in frame.rules[CUT]
    assert list(result.filter(frame).index) == SOUND


def test_frames_and_lists_of_paths():
    write_imagefolder("set")
    result = datavet.check("set", num_classes=2)
    rows = pandas.read_json("set/metadata.jsonl", lines=True)[::-1]
    assert list(result.filter(rows).number) == SOUND[::-1]
    paths = sorted(Path("set").glob("*.jpg"))
    assert result.filter(paths) == [paths[number] for number in SOUND]
    own = pandas.DataFrame({"weight": 1.0, "note": "a", "where": paths})
    assert list(result.filter(own).index) == list(result.filter(own["where"]).index) == SOUND
    with pytest.raises(datavet.Error, match="is no sample"):
        result.filter(["elsewhere.jpg"])
    with pytest.raises(datavet.Error, match="is no sample"):
        result.filter(own.drop(columns="where"))


@pytest.mark.parametrize("form", ["imagefolder", "parquet"])
def test_a_stream_is_filtered_before_it_is_decoded(form):
    write_imagefolder("set")
    if form == "parquet":
        rows = {
            "image": [{"bytes": jpeg(n), "path": None} for n in range(8)],
            "label": map(label, range(8)),
            "number": range(8),
        }
        shutil.rmtree("set")
        datasets.Dataset.from_dict({name: list(cells) for name, cells in rows.items()}).cast_column(
            "image", datasets.Image()
        ).to_parquet("set/train.parquet")
    stream = datavet.check("set", num_classes=2).filter(datasets.load_dataset("set", streaming=True))["train"]
    for copy in (stream, pickle.loads(pickle.dumps(stream))):
        assert [row["number"] for row in copy if row["image"].convert("RGB")] == SOUND


def test_rules_to_drop_by():
    write_class_folders("set")
    shutil.copy("set/cat/0.jpg", "set/cat/copy.jpg")
    result = datavet.check("set")
    folder = torchvision.datasets.ImageFolder("set")
    assert [
        len(result.filter(folder, drop=drop)) for drop in ([], "duplicates", ["duplicate-image"], ["blurry-image"])
    ] == [8, 7, 7, 8]
    assert not result.keeps("set/cat/copy.jpg", drop="duplicates")
    with pytest.raises(datavet.Error, match="duplicate-image"):
        result.filter(folder, drop=["duplicate-imag"])


def test_one_of_two_embedded_copies_is_dropped():
    images = [{"bytes": jpeg(number), "path": None} for number in (0, 1, 0)]
    rows = datasets.Dataset.from_dict({"image": images, "label": [0, 1, 0]}).cast_column("image", datasets.Image())
    rows.to_parquet("set/train.parquet")
    assert datavet.check("set").kept_indices(rows, drop="duplicates") == [0, 1]


def test_the_guide_keeps_each_group_of_copies_on_one_side():
    for number in range(40):
        write(f"data/{'cat' if number % 2 else 'dog'}/{number}.jpg", pictures.encode(pictures.picture(number % 10)))
    (example,) = (
        code
        for code in re.findall(r"```python\n(.*?)```", (PROJECT / "docs/guide.md").read_text(), re.S)
        if "sklearn" in code
    )
    names = {}
    exec(example, names)
    assert len(names["train"]) + len(names["val"]) == 40
    assert set(names["val"].content) and set(names["val"].content).isdisjoint(names["train"].content)
