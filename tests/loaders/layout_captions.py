"""Images with caption files beside them, read by the usual loop of text-to-image trainers."""

import numpy as np
import torch
from image_faults import few_file_faults
from layout_masks import SHARED_STEM
from model import SPLITS, Cure, Fault, Harm, Item, Layout, Link, as_utf16, assign, oddity, with_bom
from PIL import Image
from torch import nn
from training import classifier, images


def caption(change):
    return assign("written", lambda sample: change(sample.written))


class Captions(Layout):
    name = "captions"
    faults = [
        *few_file_faults(),
        SHARED_STEM,
        Fault("missing-caption", "missing-text", Harm.CRASH, Cure.DROP, caption(lambda _: None)),
        Fault("broken-caption-link", "unreadable-label-file", Harm.CRASH, Cure.DROP, caption(lambda _: Link("gone"))),
        Fault("latin-1", "undecodable-text", Harm.CRASH, Cure.DROP, caption(lambda d: d.decode().encode("latin-1"))),
        Fault("utf-16", "encoding", Harm.CRASH, Cure.KEEP, caption(as_utf16)),
        Fault("bom", "byte-order-mark", Harm.MISREAD, Cure.KEEP, caption(with_bom)),
        oddity("crlf", caption(lambda data: data + b"\r\n")),
    ]

    def truth(self, number):
        return f"a café, view {number}"

    def written(self, sample):
        return sample.truth.encode()

    def render(self, samples):
        files = {}
        for sample in samples:
            files |= sample.files(sample.split)
            files[f"{sample.split}/{sample.stem}.txt"] = sample.written
        return files

    def load(self, root):
        items = []
        for split in SPLITS:
            for path in (root / split).iterdir():
                if path.suffix in (".jpg", ".png"):
                    text = path.with_suffix(".txt").read_text(encoding="utf-8").strip()
                    with Image.open(path) as image:
                        items.append(Item(split, np.asarray(image.convert("RGB")), text))
        return items

    def loss(self, root, items):
        """CLIP's contrastive loss, over the bytes of the captions."""
        see, read = classifier(8), nn.EmbeddingBag(256, 8)
        texts = torch.cat([read(torch.tensor([list(item.target.encode())])) for item in items])
        similarities = see(images(items)) @ texts.T
        return nn.ModuleList([see, read]), nn.functional.cross_entropy(similarities, torch.arange(len(items)))
