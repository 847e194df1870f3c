"""The profiles count as many image tokens as the real processors make."""

import json
import random
import re

import pytest
from conversations import processor
from PIL import Image
from qwen_vl_utils import fetch_image
from random_llamafactory import tokenize

# Sides around a half patch, the smallest and largest areas, and random ones.
RANDOM = random.Random(0)
SIZES = [(1, 1), (13, 14), (14, 42), (70, 98), (28, 3000), (768, 768), (769, 768), (3584, 3584), (3600, 3620)]
SIZES += [(RANDOM.randint(20, 1500), RANDOM.randint(20, 1500)) for _ in range(20)]


def qwen_tokens(root):
    images = (fetch_image({"image": str(root / f"{n}.png")}) for n in range(len(SIZES)))
    return [image.width * image.height // 28**2 for image in images]


def trl_tokens(root):
    count = processor().image_processor.get_number_of_image_patches
    return [count(height, width, {}) // 4 for width, height in SIZES]


def llamafactory_tokens(root):
    return [row["input_ids"].count(processor().image_token_id) for row in tokenize(root, "sft")]


@pytest.mark.parametrize("profile", ["qwen-vl", "trl", "llamafactory"])
def test_the_formula_of_the_profile(profile, datavet, tmp_path):
    root = tmp_path / "dataset"
    root.mkdir()
    turns = [{"from": "human", "value": "<image>"}, {"from": "gpt", "value": "Black."}]
    for number, size in enumerate(SIZES):
        Image.new("L", size).save(root / f"{number}.png")
    rows = [{"image": f"{number}.png", "conversations": turns} for number in range(len(SIZES))]
    (root / "rows.json").write_text(json.dumps(rows))
    entry = {
        "file_name": "rows.json",
        "formatting": "sharegpt",
        "columns": {"messages": "conversations", "images": "image"},
    }
    (root / "dataset_info.json").write_text(json.dumps({"rows": entry}))

    status, report = datavet.run("check", root, "--rules", profile, "--max-tokens", "1", "--out", "out")
    assert status == 1, report
    messages = re.findall(r"images alone take ([0-9,]+) token", (tmp_path / "out/findings.jsonl").read_text())
    real = {"qwen-vl": qwen_tokens, "trl": trl_tokens, "llamafactory": llamafactory_tokens}[profile]
    for size, number, tokens in zip(SIZES, messages, real(root), strict=True):
        # LLaMA-Factory first enlarges a tiny image, which its profile leaves out.
        if profile != "llamafactory" or min(size) >= 32:
            assert int(number.replace(",", "")) == tokens, size
