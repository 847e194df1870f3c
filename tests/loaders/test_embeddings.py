"""The embeddings of --semantic are those of transformers."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from conftest import OWN_ENVIRONMENT
from PIL import Image

SIDE = 168
NAME = "facebook/dinov2-small"


def embeddings_of(datavet, folder, count, dimensions, *flags):
    """A shard saves them in order, each after its length and before the key of the next."""
    status, report = datavet.run("check", "dataset", "--semantic", "--shard", "0/1", "--out", "out", *flags)
    assert status == 0, report
    data = (folder / "out/embeddings.bin").read_bytes()
    at = data.index(b"format 1") + len(b"format 1") + 16 + 1
    rows = []
    for _ in range(count):
        # Two halves of the key and the length, as numbers whose bytes but the last have the high bit set.
        for _ in range(3):
            at = next(end for end in range(at, len(data)) if data[end] < 128) + 1
        rows.append(np.frombuffer(data, np.int8, dimensions, at))
        at += dimensions
    return torch.tensor(np.stack(rows), dtype=torch.float32)


def compare(model, datavet, folder, *flags):
    coarse = np.random.default_rng(0).integers(0, 256, (6, 7, 7, 3), dtype=np.uint8)
    images = [Image.fromarray(cells).resize((SIDE, SIDE)) for cells in coarse]
    (folder / "dataset").mkdir()
    for number, image in enumerate(images):
        image.save(folder / f"dataset/{number}.png")
    processor = transformers.BitImageProcessor(
        do_resize=False, do_center_crop=False, image_mean=[0.485, 0.456, 0.406], image_std=[0.229, 0.224, 0.225]
    )
    with torch.no_grad():
        theirs = model.eval()(**processor(images, return_tensors="pt")).pooler_output
    ours = embeddings_of(datavet, folder, *theirs.shape, *flags)
    assert torch.cosine_similarity(ours, theirs).min() > 0.9995
    assert torch.cosine_similarity(ours, theirs.roll(1, 0)).max() < 0.999


def test_the_default_model_from_the_cache(datavet, tmp_path, monkeypatch):
    files = "config.json", "model.safetensors"
    script = f"import huggingface_hub; print(huggingface_hub.snapshot_download({NAME!r}, allow_patterns={list(files)}))"
    done = subprocess.run([sys.executable, "-c", script], env=OWN_ENVIRONMENT, capture_output=True, text=True)
    if done.returncode != 0:
        pytest.skip(f"{NAME} cannot be downloaded: {done.stderr[-300:]}")
    snapshot = done.stdout.strip()
    monkeypatch.setenv("HF_HUB_CACHE", os.path.normpath(f"{snapshot}/../../.."))
    compare(transformers.AutoModel.from_pretrained(snapshot), datavet, tmp_path)


@pytest.mark.parametrize("has_old_names", [True, False])
@pytest.mark.parametrize(("is_gated", "precision"), [(False, torch.bfloat16), (True, torch.float16)])
def test_other_sizes_from_a_folder(is_gated, precision, has_old_names, datavet, tmp_path):
    torch.manual_seed(0)
    config = transformers.Dinov2Config(
        hidden_size=96, num_hidden_layers=2, num_attention_heads=3, use_swiglu_ffn=is_gated, layerscale_value=0.7
    )
    model = transformers.Dinov2Model(config)
    for weights in model.parameters():
        weights.data += 0.05 * torch.randn_like(weights)
    model.to(precision).save_pretrained(tmp_path / "model", save_original_format=has_old_names)
    compare(model.float(), datavet, tmp_path, "--embedding-model", "model")
