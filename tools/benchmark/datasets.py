"""Makes the datasets that are timed."""

import io
import json
import random
import struct
import subprocess
import zlib
from pathlib import Path

from PIL import Image


def marked(image: bytes, number: int) -> bytes:
    """The same picture with a comment of its own, so that no hash can skip it."""
    comment = b"copy\0%d" % number
    if image.startswith(b"\xff\xd8"):
        return image[:2] + b"\xff\xfe" + struct.pack(">H", len(comment) + 2) + comment + image[2:]
    chunk = b"tEXt" + comment
    return image[:33] + struct.pack(">I", len(comment)) + chunk + struct.pack(">I", zlib.crc32(chunk)) + image[33:]


def read_images(folders: list[Path], start: bytes) -> list[bytes]:
    files = (path.read_bytes() for folder in folders for path in sorted(folder.iterdir()) if path.is_file())
    return [data for data in files if data.startswith(start)]


def recoded(jpegs: list[bytes], *flags: str) -> list[bytes]:
    """Through jpegtran, which changes the coding and no pixel."""
    command = ["jpegtran", "-copy", "all", *flags]
    return [subprocess.run(command, input=jpeg, capture_output=True, check=True).stdout for jpeg in jpegs]


def write_copies(root: Path, images: list[bytes], count: int, rows: int | None = None) -> Path:
    """`count` files under images/, and a manifest that goes through them until it has `rows` rows."""
    extension = "jpg" if images[0].startswith(b"\xff\xd8") else "png"
    (root / "images").mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (root / f"images/{number:06}.{extension}").write_bytes(marked(images[number % len(images)], number))
    with (root / "metadata.jsonl").open("w") as manifest:
        for number in range(rows or count):
            name = f"images/{number % count:06}.{extension}"
            row = {"file_name": name, "prompt": f"a photo, number {number}", "label": number % count % 10}
            manifest.write(json.dumps(row) + "\n")
    return root


def vast_png(scratch: Path, photo: bytes) -> bytes:
    """The photo at 100 megapixels."""
    (scratch / "small").write_bytes(photo)
    with Image.open(scratch / "small") as image:
        image.convert("RGB").resize((10_000, 10_000), Image.Resampling.NEAREST).save(scratch / "vast.png")
    return (scratch / "vast.png").read_bytes()


def write_coco(root: Path, images: int = 118_287, annotations: int = 860_000) -> Path:
    """A file with the counts and the size of COCO's train2017, over pictures that take no time to check."""
    chance = random.Random(0)
    blank = io.BytesIO()
    Image.new("1", (640, 480)).save(blank, "PNG")
    (root / "train2017").mkdir(parents=True)
    for number in range(images):
        (root / f"train2017/{number:012}.png").write_bytes(blank.getvalue())
    polygons = [json.dumps([[round(chance.uniform(100, 400), 2) for _ in range(48)]]) for _ in range(1000)]
    listed = [{"file_name": f"{n:012}.png", "height": 480, "width": 640, "id": n} for n in range(images)]
    categories = [{"id": n, "name": f"class {n}"} for n in range(1, 81)]
    with (root / "instances_train2017.json").open("w") as out:
        out.write(f'{{"images": {json.dumps(listed)}, "categories": {json.dumps(categories)}, "annotations": [')
        for number in range(1, annotations + 1):
            box = [round(chance.uniform(10, 200), 2) for _ in range(4)]
            rest = {"area": 702.1057, "iscrowd": 0, "image_id": chance.randrange(images), "bbox": box}
            rest |= {"category_id": number % 80 + 1, "id": number}
            out.write(f'{"," if number > 1 else ""}{{"segmentation": {polygons[number % 1000]}, {json.dumps(rest)[1:]}')
        out.write("]}")
    return root / "instances_train2017.json"


def collages(jpegs: list[bytes], count: int, size: tuple[int, int] = (500, 376), quality: int = 96) -> list[bytes]:
    """Pictures of which no two are alike, each made of four random pieces of the photos, at their usual size."""
    chance = random.Random(0)
    photos = [Image.open(io.BytesIO(jpeg)).convert("RGB").resize((500, 376)) for jpeg in jpegs]
    width, height = size[0] // 2, size[1] // 2
    made = []
    for _ in range(count):
        collage = Image.new("RGB", size)
        for corner in ((0, 0), (width, 0), (0, height), (width, height)):
            left, top = chance.randrange(500 - width), chance.randrange(376 - height)
            collage.paste(chance.choice(photos).crop((left, top, left + width, top + height)), corner)
        file = io.BytesIO()
        # Cameras keep the colours at full size, and Pillow's default halves them.
        collage.save(file, "JPEG", quality=quality, subsampling=0 if quality > 90 else 2)
        made.append(file.getvalue())
    return made


def as_pngs(jpegs: list[bytes]) -> list[bytes]:
    files = [io.BytesIO() for _ in jpegs]
    for jpeg, file in zip(jpegs, files, strict=True):
        Image.open(io.BytesIO(jpeg)).convert("RGB").save(file, "PNG")
    return [file.getvalue() for file in files]
