"""Images with masks, read by the usual Dataset over Pillow."""

import zlib

import numpy as np
import torch
from image_faults import few_file_faults, first_part
from model import CLASSES, SPARE_PICTURE, SPLITS, Cure, Fault, Harm, Item, Layout, assign, oddity
from pictures import HEIGHT, WIDTH, encode, picture, upside_down
from PIL import Image
from torch import nn
from training import tensor

IGNORE = 255
PALETTE = [0, 0, 0, 200, 0, 0, 0, 200, 0] + [224] * 759


def indices(number):
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    mask[5:20, 3 + number : 23 + number] = 1
    mask[25:43, 30 - number : 50] = 2
    return mask


def digest(mask):
    return mask.shape, zlib.crc32(mask.astype(np.int64).tobytes())


def png(mask):
    return encode(Image.fromarray(mask), "PNG")


def with_palette(mask):
    image = Image.fromarray(mask)
    image.putpalette(PALETTE)
    return image


def one_pixel(mask, value):
    mask[0, 0] = value
    return mask


def fault(name, rule, harm, make):
    return Fault(name, rule, harm, Cure.DROP, assign("written", lambda sample: make(indices(sample.number))))


def ignored_pixel(sample):
    mask = one_pixel(indices(sample.number), IGNORE)
    sample.written, sample.truth = png(mask), digest(mask)


def share_stem(sample):
    sample.beside[sample.stem + ".png"] = encode(picture(SPARE_PICTURE), "PNG")


SHARED_STEM = Fault("shared-stem", "shared-stem", Harm.MISREAD, Cure.DROP, share_stem)
ROTATED = Fault(
    "exif-rotation", "rotated-annotations", Harm.MISREAD, Cure.DROP, assign("image", lambda s: upside_down(s.number))
)


class Masks(Layout):
    name = "masks"
    flags = ("--num-classes", str(len(CLASSES)), "--ignore-index", str(IGNORE))
    faults = [
        *few_file_faults(),
        SHARED_STEM,
        ROTATED,
        fault("missing-mask", "missing-mask", Harm.CRASH, lambda _: None),
        fault("cut-mask", "truncated-image", Harm.CRASH, lambda mask: first_part(png(mask))),
        fault("small-mask", "mask-size", Harm.LOSS, lambda mask: png(mask[::2, ::2])),
        fault("pixel-too-high", "label-out-of-range", Harm.LOSS, lambda mask: png(one_pixel(mask, len(CLASSES)))),
        fault("all-ignored", "all-ignored", Harm.LOSS, lambda mask: png(np.full_like(mask, IGNORE))),
        fault("colour-mask", "mask-not-indices", Harm.LOSS, lambda m: encode(with_palette(m).convert("RGB"), "PNG")),
        fault("three-channels", "mask-not-indices", Harm.LOSS, lambda mask: png(np.dstack([mask] * 3))),
        fault("jpeg-mask", "mask-not-indices", Harm.LOSS, lambda mask: encode(Image.fromarray(mask), quality=75)),
        oddity("palette-mask", assign("written", lambda s: encode(with_palette(indices(s.number)), "PNG"))),
        oddity("ignored-pixel", ignored_pixel),
    ]

    def truth(self, number):
        return digest(indices(number))

    def written(self, sample):
        return png(indices(sample.number))

    def render(self, samples):
        files = {}
        for sample in samples:
            files |= sample.files(f"{sample.split}/images")
            files[f"{sample.split}/masks/{sample.stem}.png"] = sample.written
        return files

    def load(self, root):
        items = []
        for split in SPLITS:
            for path in (root / split / "images").iterdir():
                with Image.open(path) as image, Image.open(root / split / "masks" / f"{path.stem}.png") as opened:
                    mask = np.asarray(opened)
                    items.append(Item(split, np.asarray(image.convert("RGB")), digest(mask), mask))
        return items

    def loss(self, root, items):
        """Each sample is a batch of its own, as large pictures often are."""
        network = nn.Conv2d(3, len(CLASSES), 3, padding=1)
        criterion = nn.CrossEntropyLoss(ignore_index=IGNORE)
        losses = [criterion(network(tensor(item.rgb)[None]), torch.tensor(item.raw).long()[None]) for item in items]
        return network, torch.stack(losses).mean()
