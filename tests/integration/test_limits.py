"""Input past each limit of docs/limits.md is refused by name, under a cap on memory and time."""

import io
import lzma
import struct
import tarfile
import zlib

import pytest
from PIL import Image

CAPPED = "timeout 60 prlimit --data=1500000000 datavet check set --jobs 2 --out out"
ROW = '{"file_name": "a.png", "label": 0}\n'
BOX = "0 0.5 0.5 0.2 0.2\n"
YOLO = "train: images/train\nval: images/train\nnames: [a]\n"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
COCO = '{"categories": [{"id": 1, "name": "a"}], "images": [{"id": 1, "file_name": "a.png"}], "annotations": [%s]}'


def refusal(place):
    """All that is said about a dataset that does not pass."""
    done = place.run(f"{CAPPED} || echo status $?")
    assert done.stdout.endswith(("status 1\n", "status 2\n")), done.stdout + done.stderr
    assert "no more memory" not in done.stderr
    return " ".join((done.stdout + done.stderr).split())


def yolo(place, label=BOX, more=""):
    place.picture("set/images/train/a.png")
    place.write("set/labels/train/a.txt", label)
    place.write("set/data.yaml", YOLO + more)


@pytest.mark.parametrize(
    "name, start, unit, times, words",
    [
        ("metadata.jsonl", ROW * 3 + '{"file_name": "', "x" * 1000, 300_000, "longer than 64"),
        ("metadata.csv", 'file_name,label\na.png,0\na.png,"', "x" * 1000, 300_000, "longer than 64"),
        ("metadata.jsonl", ROW * 3 + '{"label": ', "[", 1_000_000, "100"),
        ("metadata.jsonl", ROW * 3 + '{"file_name": "a.png", "label": 0, "x": [', "0,", 30_000_000, "2,000,000"),
        ("metadata.csv", "file_name,label\na.png,0\na.png,0", ",", 60_000_000, "cells"),
        ("instances.json", COCO[:-4] + '{"bbox": ', "[", 1_000_000, "100"),
        ("a.xml", "<annotation>", "<a>", 1_000_000, "cannot be read"),
        ("a.xml", "<annotation>", "<a/>", 20_000_000, "limit is 64"),
        ("a.json", '{"imagePath": "a.png", "shapes": ', "[", 1_000_000, "100"),
        ("train.txt", "a.png 0\n" * 3 + "a.png ", "x" * 1000, 300_000, "longer than 64"),
        ("datavet.yaml", "classes: ", "[", 1_000_000, "nest"),
        ("datavet.yaml", "", "# comment\n", 2_000_000, "limit is 16"),
        ("datavet.yaml", LAUGHS, "", 0, "aliases"),
        ("datavet.yaml", f"a: &a {'x' * 1_000_000}\nb:\n", "- *a\n", 100_000, "aliases"),
    ],
    ids=lambda value: str(value)[-15:],
)
def test_text(place, name, start, unit, times, words):
    place.picture("set/a.png")
    place.write(f"set/{name}", start + unit * times + ("0]}\n" if unit == "0," else ""))
    assert words in refusal(place)
    (place / f"set/{name}").unlink()


@pytest.mark.parametrize(
    "start, end, times, words", [("<a>", "</a>", 1_000_000, "100 deep"), ("<a/>", "", 2_000_001, "2,000,000")]
)
def test_xml(place, start, end, times, words):
    place.picture("set/a.png")
    place.write("set/a.xml", f"<annotation>{start * times}{end * times}</annotation>")
    assert words in refusal(place)


def test_aliases_in_data_yaml(place):
    yolo(place, more=LAUGHS)
    assert "aliases" in refusal(place)


@pytest.mark.parametrize("lines, words", [(4_000_000, "limit is 64"), (3_000_000, "100,000")])
def test_a_huge_label_file(place, lines, words):
    yolo(place, label=BOX * lines)
    assert words in refusal(place)


def test_file_size(place):
    place.picture("set/a.png")
    place.run("cp set/a.png set/b.png; truncate -s 3G set/b.png")
    assert "limit is 2" in refusal(place)


def test_pixels(place):
    place.picture("set/a.png")
    png = (place / "set/a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", 100_000, 100_000) + png[24:29]
    (place / "set/b.png").write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    assert "178,956,970" in refusal(place)


def test_progressive_scans(place):
    place.picture("set/a.png")
    jpeg = io.BytesIO()
    Image.new("L", (8000, 8000)).save(jpeg, "JPEG", progressive=True)
    body = jpeg.getvalue()[:-2]
    (place / "set/b.jpg").write_bytes(body + body[body.rindex(b"\xff\xda") :] * 20_000 + b"\xff\xd9")
    assert "b.jpg" in refusal(place)


def test_archive_expansion(place):
    member = tarfile.TarInfo("a.png")
    member.size = 1 << 40
    (place / "set").mkdir()
    zeros = lzma.compress(bytes(64 << 20), preset=1)
    (place / "set/0.tar.xz").write_bytes(lzma.compress(member.tobuf(tarfile.GNU_FORMAT)) + zeros * 2000)
    assert "1,000 times" in refusal(place)


def test_sparse_members(place):
    place.run("mkdir set; for n in $(seq 500); do echo a > $n.txt; done; truncate -s 60M *.txt")
    place.picture("0.png")
    place.run("tar --sparse -cf set/0.tar 0.png *.txt; rm *.txt")
    assert "1,000 times" in refusal(place)
