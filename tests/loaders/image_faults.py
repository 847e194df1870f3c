"""Faults and harmless oddities in an image's own bytes, which every layout can have."""

import struct
import zlib

from model import Cure, Fault, Harm, Link, assign, oddity
from pictures import encode, picture

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"5" * 64 + b"\nsize 2048\n"
WEB_PAGE = b"<!DOCTYPE html>\n<html><body>404 Not Found</body></html>\n"


def first_part(data):
    return data[: len(data) * 2 // 3]


def png_of(sample):
    return encode(picture(sample.number), "PNG")


def png_with_zeroed_data(sample):
    data = png_of(sample)
    return data[:200] + bytes(200) + data[400:]


def png_of_400_megapixels(sample):
    data = png_of(sample)
    header = b"IHDR" + struct.pack(">II", 20000, 20000) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def as_png(make):
    def plant(sample):
        sample.image, sample.suffix = make(sample), ".png"

    return plant


def saved_as(mode="RGB", **options):
    return assign("image", lambda sample: encode(picture(sample.number).convert(mode), **options))


def jpeg_faults(unreadable=Harm.CRASH):
    """`unreadable` is what the loader does with a file that Pillow cannot open."""

    def fault(name, rule, harm, make):
        return Fault(name, rule, harm, Cure.DROP, assign("image", make))

    return [
        fault("cut-jpeg", "truncated-image", unreadable, lambda sample: first_part(sample.image)),
        fault("cut-jpeg-with-end", "truncated-image", Harm.MISREAD, lambda s: first_part(s.image) + b"\xff\xd9"),
        fault("empty-image", "empty-file", unreadable, lambda _: b""),
        fault("web-page", "not-an-image", unreadable, lambda _: WEB_PAGE),
        fault("lfs-pointer", "lfs-pointer", unreadable, lambda _: LFS_POINTER),
        oddity("progressive-jpeg", saved_as(progressive=True)),
        oddity("bytes-after-jpeg", assign("image", lambda sample: sample.image + b"camera trailer")),
    ]


def png_faults(unreadable=Harm.CRASH):
    return [
        Fault("cut-png", "truncated-image", unreadable, Cure.DROP, as_png(lambda sample: first_part(png_of(sample)))),
        Fault("zeroed-png", "corrupt-image", unreadable, Cure.DROP, as_png(png_with_zeroed_data)),
        oddity("rgba-png", as_png(lambda sample: encode(picture(sample.number).convert("RGBA"), "PNG"))),
    ]


def few_file_faults():
    """For layouts that open pictures just as the plain loop does, which has the whole list."""
    names = ["cut-jpeg", "cut-jpeg-with-end", "zeroed-png", "broken-link", "cmyk-jpeg"]
    return [fault for fault in file_faults() if fault.name in names]


def file_faults():
    """For loaders that open loose files with Pillow."""
    return [
        *jpeg_faults(),
        *png_faults(),
        Fault("400-megapixels", "too-many-pixels", Harm.CRASH, Cure.DROP, as_png(png_of_400_megapixels)),
        Fault("broken-link", "missing-file", Harm.CRASH, Cure.DROP, assign("image", lambda _: Link("gone.jpg"))),
        oddity("cmyk-jpeg", saved_as("CMYK")),
        oddity("png-named-jpg", assign("image", png_of)),
    ]
