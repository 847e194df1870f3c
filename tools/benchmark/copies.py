"""Plants copies of photos, and counts how many a tool finds."""

import io
from collections.abc import Callable, Iterable
from pathlib import Path

from PIL import Image, ImageDraw, ImageEnhance, ImageOps

Change = Callable[[Image.Image], Image.Image]


def scaled(factor: float) -> Change:
    return lambda image: image.resize((round(image.width * factor), round(image.height * factor)))


# By name: the change, the extension, and the quality.
KINDS: dict[str, tuple[Change, str, int]] = {
    "recompressed": (lambda image: image, "jpg", 30),
    "halved": (scaled(0.5), "jpg", 85),
    "enlarged": (scaled(1.3), "jpg", 85),
    "squared": (lambda image: image.resize((224, 224)), "jpg", 85),
    "brightened": (lambda image: ImageEnhance.Brightness(image).enhance(1.2), "jpg", 85),
    "darkened": (lambda image: ImageEnhance.Brightness(image).enhance(0.7), "jpg", 85),
    "grey": (ImageOps.grayscale, "jpg", 85),
    "png": (lambda image: image, "png", 0),
    "webp": (lambda image: image, "webp", 70),
}


def posed(pose: Image.Transpose) -> Change:
    return lambda image: image.transpose(pose)


def cropped(left: float, top: float, share: float) -> Change:
    def crop(image: Image.Image) -> Image.Image:
        x, y = left * (1 - share) * image.width, top * (1 - share) * image.height
        return image.crop((x, y, x + share * image.width, y + share * image.height))

    return crop


def captioned(image: Image.Image) -> Image.Image:
    framed = ImageOps.expand(image, (0, 0, 0, image.height // 5), "white")
    ImageDraw.Draw(framed).text((10, image.height + 4), "A caption below", "black", font_size=image.height / 9)
    return framed


def watermarked(image: Image.Image) -> Image.Image:
    marked = image.copy()
    ImageDraw.Draw(marked).text((image.width / 4, image.height * 0.45), "© stock", "white", font_size=image.width / 8)
    return Image.blend(image, marked, 0.7)


Kinds = dict[str, tuple[Change, str, int]]
TURNED: Kinds = {pose.name.lower(): (posed(pose), "jpg", 85) for pose in Image.Transpose}
ALTERED: Kinds = {
    "Cropped to 75% of each side, in a corner": (cropped(1, 0, 0.75), "jpg", 85),
    "The same off centre, and stretched to a square": (
        lambda image: cropped(0.3, 0.8, 0.75)(image).resize((224, 224)),
        "jpg",
        85,
    ),
    "Cropped to 85%, and mirrored": (lambda image: ImageOps.mirror(cropped(0.5, 0.5, 0.85)(image)), "jpg", 85),
    "Captioned": (captioned, "jpg", 85),
    "Watermarked": (watermarked, "jpg", 85),
}


def plant(folder: Path, jpegs: list[bytes], kinds: Kinds) -> int:
    """Writes NUMBER-original.jpg and a NUMBER-KIND beside it for each kind. Returns the number of copies."""
    folder.mkdir(parents=True)
    for number, jpeg in enumerate(jpegs):
        (folder / f"{number}-original.jpg").write_bytes(jpeg)
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(jpeg))).convert("RGB")
        for kind, (change, extension, quality) in kinds.items():
            change(image).save(folder / f"{number}-{kind}.{extension}", quality=quality, compress_level=1)
    return len(jpegs) * len(kinds)


def score(groups: Iterable[list[str]]) -> tuple[int, int]:
    """The copies that share a group with their original, and the groups that hold different photos."""
    found, false = set(), 0
    for group in groups:
        names = [Path(path).name for path in group]
        false += len({name.split("-")[0] for name in names}) > 1
        found |= {name for name in names if "original" not in name and f"{name.split('-')[0]}-original.jpg" in names}
    return len(found), false
