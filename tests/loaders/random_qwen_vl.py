"""Random conversations whose blocks hold their own images, with process_vision_info of qwen-vl-utils."""

import base64
import contextlib
import json

from conversations import random_rows, seen, write_rows
from differential import Subject, number_of
from qwen_vl_utils import process_vision_info


def block_of(rng, path, files):
    if path in files and rng.random() < 0.4:
        path = "data:image/png;base64," + base64.b64encode(files[path]).decode()
    return rng.choice([{"type": "image", "image": path}, {"type": "image_url", "image_url": path}])


class QwenVl(Subject):
    name = "qwen-vl-utils"

    def generate(self, rng):
        # The package reads only the images, and leaves the turns to the trainer.
        trial, rows = random_rows(rng, ["missing", "cut", "wide"])
        records = []
        for row in rows:
            images = [block_of(rng, path, trial.files) for path in row.images]
            turns = [(role, [*images[:count], {"type": "text", "text": text}]) for role, count, text in row.turns]
            records.append({"messages": [{"role": role, "content": content} for role, content in turns]})
        write_rows(rng, trial, records)
        trial.flags = ["--rules", "qwen-vl"]
        return trial

    def load(self, root, trial):
        file = next(root.glob("rows.*"))
        text = file.read_text(encoding="utf-8")
        for row in json.loads(text) if file.suffix == ".json" else map(json.loads, text.splitlines()):
            with contextlib.chdir(root):
                images, _ = process_vision_info(row["messages"])
            answers = [turn["content"][0]["text"] for turn in row["messages"] if turn["role"] == "assistant"]
            yield seen([number_of(image) for image in images or []], answers)


SUBJECT = QwenVl()
