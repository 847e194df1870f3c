"""`datavet explain` on the tracebacks with which real loaders and losses fail."""

import io
import json
import os
import signal
import subprocess
import tarfile
import traceback

import cv2
import datasets
import pytest
import torch
import torchvision
from conftest import PROGRAM
from PIL import Image
from torch.utils.data import DataLoader
from torchvision import transforms


def jpeg():
    file = io.BytesIO()
    Image.effect_noise((64, 64), 50).save(file, "JPEG")
    return file.getvalue()


def read_folder(folder, content):
    (folder / "a").mkdir()
    (folder / "a/1.jpg").write_bytes(content)
    list(DataLoader(torchvision.datasets.ImageFolder(folder, transforms.ToTensor()), num_workers=1))


def killed_worker(number):
    list(DataLoader([0], num_workers=1, collate_fn=lambda _: os.kill(os.getpid(), number)))


def empty_box(_):
    model = torchvision.models.detection.ssdlite320_mobilenet_v3_large(weights=None, weights_backbone=None)
    model([torch.rand(3, 32, 32)], [{"boxes": torch.tensor([[5.0, 5, 5, 9]]), "labels": torch.tensor([1])}])


def nan_gradient(_):
    weight = torch.ones(1, requires_grad=True)
    (weight * float("nan")).sum().backward()
    torch.nn.utils.clip_grad_norm_([weight], 1, error_if_nonfinite=True)


def mixed_column(folder):
    (folder / "a.jsonl").write_text('{"label": 1}\n')
    (folder / "b.jsonl").write_text('{"label": 1, "other": 2}\n')
    datasets.load_dataset("json", data_files=[str(folder / "a.jsonl"), str(folder / "b.jsonl")])


def cut_tar(folder):
    (folder / "1.jpg").write_bytes(jpeg())
    with tarfile.open(folder / "whole.tar", "w") as whole:
        whole.add(folder / "1.jpg", "1.jpg")
    with tarfile.open(fileobj=io.BytesIO((folder / "whole.tar").read_bytes()[:2000]), mode="r|") as cut:
        cut.extractfile(cut.next()).read()


FAILURES = {
    "truncated-image": lambda folder: read_folder(folder, jpeg()[:-500]),
    "not-an-image": lambda folder: read_folder(folder, b"<html></html>"),
    "missing-file": lambda folder: Image.open(folder / "gone.jpg"),
    "sample-raises": lambda folder: cv2.cvtColor(cv2.imread(str(folder / "gone.jpg")), cv2.COLOR_BGR2RGB),
    "label-out-of-range": lambda _: torch.nn.functional.cross_entropy(torch.zeros(1, 3), torch.tensor([3])),
    "one-based-labels": lambda _: torch.nn.functional.one_hot(torch.tensor([3]), 3),
    "label-not-probability": lambda _: torch.nn.functional.binary_cross_entropy(torch.rand(1), torch.tensor([255.0])),
    "sample-does-not-collate": lambda _: list(DataLoader([torch.zeros(3, 4), torch.zeros(3, 5)], batch_size=2)),
    "sample-of-other-channels": lambda _: torch.nn.Conv2d(3, 1, 1)(torch.zeros(1, 4, 2, 2)),
    "odd-channels": lambda _: transforms.Normalize([0.5] * 3, [0.5] * 3)(torch.zeros(1, 4, 4)),
    "sample-is-none": lambda _: list(DataLoader([None, None], batch_size=2)),
    "sample-crashes": lambda _: killed_worker(signal.SIGSEGV),
    "malformed-row": lambda _: json.loads('{"label": 1,'),
    "empty-box": empty_box,
    "non-finite-sample": nan_gradient,
    "shard-schema": mixed_column,
    "tar-damaged": cut_tar,
}


@pytest.mark.parametrize("rule", FAILURES)
def test_the_first_explanation_names_the_cause(rule, tmp_path):
    with pytest.raises(Exception, match=r"\w") as failure:
        FAILURES[rule](tmp_path)
    text = "".join(traceback.format_exception(failure.value))
    explained = subprocess.run([PROGRAM, "explain", "-"], input=text, capture_output=True, text=True, check=True)
    first = explained.stdout.split("\n\n")[0]
    assert rule in first, text + first
    assert "Run    datavet " in first
