"""Numbered pictures that can be told again from their pixels, whatever a file is called."""

import functools
import io

import numpy as np
from PIL import Image

WIDTH, HEIGHT = 64, 48
COUNT = 20


@functools.cache
def pixels(number):
    coarse = np.random.default_rng(number).integers(0, 256, (3, 4, 3), dtype=np.uint8)
    return np.asarray(Image.fromarray(coarse).resize((WIDTH, HEIGHT), Image.Resampling.BILINEAR))


def picture(number):
    return Image.fromarray(pixels(number))


def encode(image, kind="JPEG", **options):
    if kind == "JPEG":
        options = {"quality": 95, "subsampling": 0} | options
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def upside_down(number):
    """A JPEG that is stored upside down, with the EXIF orientation that turns it upright."""
    exif = Image.Exif()
    exif[0x0112] = 3
    return encode(picture(number).rotate(180), exif=exif)


def recognise(rgb):
    """The number of the picture that `rgb` shows in every pixel, allowing for JPEG's loss, or else -1."""
    if rgb.shape == (HEIGHT, WIDTH, 3):
        for number in range(COUNT):
            if np.abs(rgb.astype(int) - pixels(number)).max() <= 24:
                return number
    return -1
