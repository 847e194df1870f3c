"""A zip file gets the verdict of the folder that it unpacks to, or a message that says why it cannot."""

import json
import struct
import zipfile

import pytest

RESULTS = ("findings.jsonl", "quarantine.txt", "duplicates.jsonl")


@pytest.fixture
def dataset(place):
    """A YOLO dataset with one bad label, and a name that is not ASCII."""
    for number, name in enumerate(["train/a", "train/해변 é", "train/c", "val/d"]):
        place.picture(f"set/images/{name}.jpg")
        place.write(f"set/labels/{name}.txt", f"{7 if number == 2 else number % 2} 0.5 0.5 0.2 0.2\n")
    place.write("set/data.yaml", "train: images/train\nval: images/val\nnames: [a, b]\n")
    return place


def pack(place, prefix="", method=zipfile.ZIP_DEFLATED, zip64=False, extra=None, slash="/"):
    with zipfile.ZipFile(place / "set.zip", "w", method) as archive:
        for file in sorted((place / "set").rglob("*.*")):
            name = f"{prefix}{file.relative_to(place / 'set')}".replace("/", slash)
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(file.read_bytes())
        for name, content in (extra or {}).items():
            archive.writestr(name, content)
    return place / "set.zip"


def results(folder):
    return {name: (folder / name).read_bytes() for name in RESULTS}


def refusal(place):
    done = place.run("datavet check set.zip", 2)
    assert done.stdout == ""
    assert "set.zip" in done.stderr
    return done.stderr


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"method": zipfile.ZIP_STORED},
        {"zip64": True},
        {"slash": "\\"},
        {"prefix": "export/v2/", "extra": {"__MACOSX/export/._a.jpg": b"\0\5\26\7", "export/.DS_Store": b"x"}},
    ],
)
def test_a_zip_file_is_checked_and_fixed_as_its_folder_is(dataset, form):
    pack(dataset, **form)
    dataset.run("datavet check set --out plain", 1)
    dataset.run("datavet check set.zip --out zipped", 1)
    assert results(dataset / "zipped") == results(dataset / "plain")
    assert (dataset / "zipped/quarantine.txt").read_text() == "images/train/c.jpg\n"
    dataset.run("datavet fix set --to a; datavet fix set.zip --to b; diff -r -x '.datavet*' a b")


def test_more_members_than_the_first_format_can_count(dataset):
    pack(dataset, method=zipfile.ZIP_STORED, extra={f".notes/{number}": b"" for number in range(66_000)})
    assert json.loads(dataset.run("datavet check set.zip --format json", 1).stdout)["samples"] == 4


def test_a_large_member_is_read_in_pieces(place):
    place.picture("set/a.jpg")
    place.write_rows(
        "set/metadata.jsonl", [{"file_name": "a.jpg", "text": f"{n} " + "x " * 500} for n in range(10_000)]
    )
    pack(place)
    place.run("datavet check set --out plain; datavet check set.zip --out zipped")
    assert (place / "zipped/clean/metadata.jsonl").read_bytes() == (place / "set/metadata.jsonl").read_bytes()


def test_shards_and_the_cache_give_the_same_results(dataset):
    pack(dataset)
    dataset.run("datavet check set.zip --out whole", 1)
    dataset.run("for i in 0 1; do datavet check set.zip --shard $i/2 --out shards/$i; done")
    dataset.run("datavet merge shards/* --out merged", 1)
    assert results(dataset / "merged") == results(dataset / "whole")


def test_a_zip_file_is_never_changed(dataset):
    before = pack(dataset).read_bytes()
    assert "--to" in dataset.run("datavet fix set.zip --in-place", 2).stderr
    assert (dataset / "set.zip").read_bytes() == before


def test_a_truncated_download(dataset):
    path = pack(dataset)
    path.write_bytes(path.read_bytes()[:-300])
    assert "is truncated" in refusal(dataset)


@pytest.mark.parametrize("name", ["labels/train/a.txt", "images/val/d.jpg", "data.yaml"])
def test_a_bad_checksum_is_not_blamed_on_the_sample(dataset, name):
    path = pack(dataset, method=zipfile.ZIP_STORED)
    content = bytearray(path.read_bytes())
    content[content.index(name.encode()) + len(name) + 3] ^= 1
    path.write_bytes(content)
    message = refusal(dataset)
    assert name in message
    assert "checksum" in message


def change_last_entry(path, offset, field):
    content = bytearray(path.read_bytes())
    start = content.rindex(b"PK\1\2") + offset
    content[start : start + len(field)] = field
    path.write_bytes(content)


def test_encryption(dataset):
    change_last_entry(pack(dataset), 8, struct.pack("<H", 1))
    assert "needs a password" in refusal(dataset)


def test_a_size_past_the_limit(dataset):
    change_last_entry(pack(dataset), 24, struct.pack("<I", 3 << 30))
    assert "past the limit" in refusal(dataset)


def test_a_name_past_the_limit_on_depth(dataset):
    pack(dataset, extra={"a/" * 65 + "b.jpg": b"x"})
    assert "64 folders deep" in refusal(dataset)


def test_another_compression(dataset):
    pack(dataset, method=zipfile.ZIP_LZMA)
    assert "LZMA" in refusal(dataset)


def test_another_compression_for_a_file_that_is_never_opened(dataset):
    with zipfile.ZipFile(pack(dataset), "a", zipfile.ZIP_LZMA) as archive:
        archive.writestr(".notes/changes", "A long story. " * 100)
    assert json.loads(dataset.run("datavet check set.zip --format json", 1).stdout)["samples"] == 4


@pytest.mark.parametrize("name", ["../a.jpg", "images/../../a.jpg", "/tmp/a.jpg", "C:\\a.jpg"])
def test_a_name_that_leaves_the_root(dataset, name):
    pack(dataset, extra={name: b"x"})
    assert "leads outside" in refusal(dataset)
    dataset.run("datavet fix set.zip --to copy", 2)
    assert not (dataset / "copy").exists()
