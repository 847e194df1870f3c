"""The pixels that each --repair of an image leaves, as Pillow reads them, in each layout whose images are files."""

import json
import math

import pytest
from PIL import Image

SIZE = (64, 48)
LAYOUTS = ["jsonl", "csv", "folders", "captions", "masks", "yolo", "coco"]


def lay_out(place, layout, extension, size):
    """Writes a healthy dataset but for its first picture, whose path it returns. Upright, that is to have `size`."""
    folder = {"folders": "cat/", "masks": "images/", "yolo": "images/train/"}.get(layout, "")
    names = [f"{folder}0.{extension}", f"{folder}1.png", f"{folder}2.png"]
    sizes = [size, SIZE, SIZE]
    for name in names[1:]:
        place.picture(f"data/{name}", size=SIZE)
    if layout == "jsonl":
        place.write_rows("data/metadata.jsonl", [{"file_name": name, "label": n} for n, name in enumerate(names)])
    elif layout == "csv":
        place.write("data/metadata.csv", "file_name,label\n" + "".join(f"{name},{n}\n" for n, name in enumerate(names)))
    elif layout == "folders":
        place.picture("data/dog/3.png", size=SIZE)
    elif layout == "captions":
        for n in range(3):
            place.write(f"data/{n}.txt", "a photo\n")
    elif layout == "masks":
        (place / "data/masks").mkdir()
        for n in range(3):
            halves("L", 0, 1, sizes[n]).save(place / f"data/masks/{n}.png")
    elif layout == "yolo":
        place.write("data/data.yaml", "train: images/train\nval: images/val\nnames: [cat]\n")
        place.picture("data/images/val/3.png", size=SIZE)
        for name in ["train/0", "train/1", "train/2", "val/3"]:
            place.write(f"data/labels/{name}.txt", "0 0.5 0.5 0.4 0.4\n")
    else:
        images = [{"id": n, "file_name": names[n], "width": w, "height": h} for n, (w, h) in enumerate(sizes)]
        box = {"category_id": 1, "bbox": [4, 4, 20, 20], "area": 400, "iscrowd": 0}
        annotations = [{"id": n + 1, "image_id": n} | box for n in range(3)]
        categories = [{"id": 1, "name": "cat"}]
        place.write(
            "data/coco.json", json.dumps({"images": images, "annotations": annotations, "categories": categories})
        )
    return names[0]


def halves(mode, left, right, size=SIZE):
    image = Image.new(mode, size, right)
    image.paste(Image.new(mode, (size[0] // 2, size[1]), left))
    return image


def files_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def fix(place, repair, changed):
    """Fixes data/, of which only these files may change, and returns them as images."""
    before = files_of(place / "data")
    place.run(f"datavet fix data --to copy --repair {repair}")
    after = files_of(place / "copy")
    assert files_of(place / "data") == before
    assert after.keys() == before.keys()
    assert [name for name in sorted(before) if after[name] != before[name]] == changed
    return [Image.open(place / "copy" / name) for name in changed]


def assert_same(image, wanted):
    assert (image.mode, image.size) == (wanted.mode, wanted.size)
    assert image.tobytes() == wanted.tobytes()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_bake_rotation_turns_the_pixels_and_drops_the_orientation(place, layout):
    name = lay_out(place, layout, "png", SIZE[::-1])
    stored = halves("RGB", (200, 0, 0), (0, 0, 200))
    stored.putpixel((0, 0), (0, 255, 0))
    exif = Image.Exif()
    exif[0x0112] = 6
    stored.save(place / "data" / name, exif=exif)
    (fixed,) = fix(place, "bake-rotation", [name])
    assert_same(fixed, stored.transpose(Image.Transpose.ROTATE_270))
    assert fixed.getexif().get(0x0112, 1) == 1


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("mode", "stored", "wanted"),
    [
        ("RGBA", [(10, 20, 30, 255), (90, 90, 90, 0)], [(10, 20, 30), (255, 255, 255)]),
        ("I;16", [257 * 10, 65535], [(10, 10, 10), (255, 255, 255)]),
    ],
)
def test_to_rgb8_keeps_what_the_picture_shows(place, layout, mode, stored, wanted):
    name = lay_out(place, layout, "png", SIZE)
    halves(mode, *stored).save(place / "data" / name)
    (fixed,) = fix(place, "to-rgb8", [name])
    assert_same(fixed, halves("RGB", *wanted))


def test_to_rgb8_converts_cmyk(place):
    name = lay_out(place, "jsonl", "jpg", SIZE)
    halves("CMYK", (255, 0, 0, 0), (0, 0, 0, 255)).save(place / "data" / name, quality=100)
    (fixed,) = fix(place, "to-rgb8", [name])
    assert fixed.mode == "RGB"
    assert fixed.getpixel((8, 8)) == pytest.approx((0, 255, 255), abs=4)
    assert fixed.getpixel((56, 8)) == pytest.approx((0, 0, 0), abs=4)


# Ultralytics cannot read floating-point pictures at all.
@pytest.mark.parametrize("layout", [layout for layout in LAYOUTS if layout != "yolo"])
def test_nan_and_inf_replace_only_those_pixels(place, layout):
    name = lay_out(place, layout, "tif", SIZE)
    stored = halves("F", 20.5, 180.25)
    wanted = stored.copy()
    for x, (bad, good) in enumerate([(math.nan, 7), (math.inf, 250), (-math.inf, -250)]):
        stored.putpixel((x, 0), bad)
        wanted.putpixel((x, 0), good)
    stored.save(place / "data" / name)
    (fixed,) = fix(place, "nan=7,inf=250", [name])
    assert_same(fixed, wanted)


@pytest.mark.parametrize("layout", ["masks", "jsonl", "csv"])
def test_mask_255_to_1_leaves_0_and_the_pictures(place, layout):
    masks = [f"masks/{n}.png" for n in range(3)]
    (place / "data/masks").mkdir(parents=True)
    for n, mask in enumerate(masks):
        place.picture(f"data/images/{n}.png", size=SIZE)
        halves("L", 0, 255).save(place / "data" / mask)
    rows = [{"file_name": f"images/{n}.png", "mask_file_name": mask} for n, mask in enumerate(masks)]
    if layout == "jsonl":
        place.write_rows("data/metadata.jsonl", rows)
    elif layout == "csv":
        place.write("data/metadata.csv", "".join(",".join(row) + "\n" for row in [rows[0], *map(dict.values, rows)]))
    for fixed in fix(place, "mask-255-to-1 --num-classes 2", masks):
        assert_same(fixed, halves("L", 0, 1))


def test_colors_to_indices_writes_the_class_of_each_pixel(place):
    colours = [(0, 0, 0), (128, 64, 128), (0, 128, 0)]
    place.write("set/class_dict.csv", "name,r,g,b\nvoid,0,0,0\nroad,128,64,128\ntree,0,128,0\n")
    (place / "set/masks").mkdir()
    for number in range(3):
        place.picture(f"set/images/{number}.png")
        mask = Image.new("RGB", (160, 120), colours[number])
        mask.paste(colours[number - 1], (0, 0, 40, 120))
        mask.save(place / f"set/masks/{number}.png")
    before = (place / "set/masks/1.png").read_bytes()

    place.run("datavet fix set --in-place --repair colors-to-indices")
    for number in range(3):
        mask = Image.open(place / f"set/masks/{number}.png")
        assert mask.mode in ("L", "P")
        assert (mask.getpixel((0, 0)), mask.getpixel((159, 119))) == ((number - 1) % 3, number)
    place.run("datavet check set")
    place.run("datavet undo set")
    assert (place / "set/masks/1.png").read_bytes() == before
