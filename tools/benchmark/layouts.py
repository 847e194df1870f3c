"""Writes a dataset of any size in each layout, over pictures that take no time to decode."""

import io
import json
import random
import tarfile
from collections.abc import Callable, Iterator

from datasets import marked
from PIL import Image

Files = Iterator[tuple[str, bytes]]


def png(mode: str, pixels: bytes) -> bytes:
    out = io.BytesIO()
    Image.frombytes(mode, (16, 16), pixels).save(out, "PNG")
    return out.getvalue()


PICTURE = png("RGB", random.Random(0).randbytes(16 * 16 * 3))
MASK = png("L", bytes([0, 1]) * 128)


def pictures(count: int, folder: str) -> Files:
    return ((f"{folder}/{n}.png", marked(PICTURE, n)) for n in range(count))


def jsonl(count: int) -> Files:
    yield from pictures(count, "images")
    rows = (json.dumps({"file_name": f"images/{n}.png", "label": n % 10}) + "\n" for n in range(count))
    yield "metadata.jsonl", "".join(rows).encode()


def csv(count: int) -> Files:
    yield from pictures(count, "images")
    yield "metadata.csv", ("file_name,label\n" + "".join(f"images/{n}.png,{n % 10}\n" for n in range(count))).encode()


def folders(count: int) -> Files:
    return ((f"class{n % 10}/{n}.png", marked(PICTURE, n)) for n in range(count))


def captions(count: int) -> Files:
    yield from pictures(count, "images")
    yield from ((f"images/{n}.txt", b"picture %d" % n) for n in range(count))


def masks(count: int) -> Files:
    yield from pictures(count, "images")
    yield from ((f"masks/{n}.png", MASK) for n in range(count))


def yolo(count: int) -> Files:
    yield from pictures(count, "images/train")
    yield from ((f"labels/train/{n}.txt", b"0 0.3 0.3 0.2 0.2\n1 0.6 0.6 0.2 0.2\n") for n in range(count))
    yield "data.yaml", b"train: images/train\nval: images/train\nnames: [a, b]\n"


def coco(count: int) -> Files:
    yield from pictures(count, "images")
    images = [{"id": n, "file_name": f"images/{n}.png", "width": 16, "height": 16} for n in range(count)]
    box = {"category_id": 1, "bbox": [2, 2, 8, 8], "area": 64, "iscrowd": 0}
    boxes = [box | {"id": n + 1, "image_id": n} for n in range(count)]
    whole = {"images": images, "annotations": boxes, "categories": [{"id": 1, "name": "a"}]}
    yield "instances.json", json.dumps(whole).encode()


def voc(count: int) -> Files:
    yield from pictures(count, "JPEGImages")
    box = "<bndbox><xmin>2</xmin><ymin>2</ymin><xmax>9</xmax><ymax>9</ymax></bndbox>"
    size = "<size><width>16</width><height>16</height></size>"
    text = f"<annotation>{size}<object><name>a</name><difficult>0</difficult>{box}</object></annotation>"
    yield from ((f"Annotations/{n}.xml", text.encode()) for n in range(count))
    for name in ("train", "trainval"):
        yield f"ImageSets/Main/{name}.txt", "".join(f"{n}\n" for n in range(count)).encode()


def labelme(count: int) -> Files:
    yield from pictures(count, "images")
    shapes = [{"label": "a", "shape_type": "polygon", "points": [[2, 2], [9, 2], [5, 9]]}]
    for n in range(count):
        yield f"images/{n}.json", json.dumps({"shapes": shapes, "imagePath": f"{n}.png", "imageData": None}).encode()


def cvat(count: int) -> Files:
    yield from pictures(count, "images")
    box = '<box label="a" xtl="2" ytl="2" xbr="9" ybr="9"/>'
    images = "".join(f'<image id="{n}" name="{n}.png" width="16" height="16">{box}</image>\n' for n in range(count))
    yield "annotations.xml", f"<annotations>{images}</annotations>".encode()


def boxes(count: int) -> Files:
    yield from pictures(count, "images")
    rows = "".join(f"{n}.png,{name},2,2,9,9\n" for name in "ab" for n in range(count))
    yield "boxes.csv", f"filename,class,xmin,ymin,xmax,ymax\n{rows}".encode()


def lists(count: int) -> Files:
    yield from pictures(count, "images")
    yield "train.txt", "".join(f"images/{n}.png {n % 10}\n" for n in range(count)).encode()


def pairs(count: int) -> Files:
    yield from pictures(count, "source")
    yield from pictures(count, "target")


def chat(count: int) -> Files:
    yield from pictures(count, "images")
    turns = [{"from": "human", "value": "<image>\nWhat is it?"}, {"from": "gpt", "value": "Noise."}]
    rows = [{"id": n, "image": f"images/{n}.png", "conversations": turns} for n in range(count)]
    yield "instruct.json", json.dumps(rows).encode()


def webdataset(count: int) -> Files:
    for first in range(0, count, 1000):
        out = io.BytesIO()
        with tarfile.open(fileobj=out, mode="w") as shard:
            for n in range(first, first + 1000):
                for name, content in ((f"{n}.png", marked(PICTURE, n)), (f"{n}.cls", b"%d" % (n % 10))):
                    member = tarfile.TarInfo(name)
                    member.size = len(content)
                    shard.addfile(member, io.BytesIO(content))
        yield f"{first:07}.tar", out.getvalue()


def compressed_shards(photos: list[bytes], compression: str, samples: int) -> Files:
    """Unpacking takes longer than checking the photos, so this shows whether shards are read in parallel."""
    for number in range(8):
        out = io.BytesIO()
        with tarfile.TarFile.open(f"{number}.tar", f"w:{compression}", out) as shard:  # type: ignore[call-overload]
            for n in range(samples):
                photo = marked(photos[n % len(photos)], number * samples + n)
                member = tarfile.TarInfo(f"{number}-{n}.jpg")
                member.size = len(photo)
                shard.addfile(member, io.BytesIO(photo))
        yield f"{number}.tar.{compression}", out.getvalue()


WRITERS: list[Callable[[int], Files]] = [
    jsonl,
    csv,
    folders,
    captions,
    masks,
    yolo,
    coco,
    voc,
    labelme,
    cvat,
    boxes,
    lists,
    pairs,
    chat,
    webdataset,
]
