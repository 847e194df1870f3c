"""Random conversations, with Hugging Face's JSON loader and the collator of TRL's SFTTrainer."""

import contextlib
import tempfile

import datasets
from conversations import answers_in, processor, random_rows, seen, write_rows
from differential import Subject, number_of
from trl.trainer.sft_trainer import DataCollatorForVisionLanguageModeling


def typed(placeholders, text):
    return [*[{"type": "image"}] * placeholders, {"type": "text", "text": text}]


class Trl(Subject):
    name = "trl"
    exceptions = {"list-or-string": "This version of datasets can keep both types in a column, and older ones raise."}

    def generate(self, rng):
        trial, rows = random_rows(rng)
        content = typed if rng.random() < 0.7 else lambda _, text: text
        records = [
            {
                "messages": [{"role": role, "content": content(*rest)} for role, *rest in row.turns],
                "images": row.image_cell(),
            }
            for row in rows
        ]
        write_rows(rng, trial, records)
        # The processor here is Qwen2-VL's.
        trial.flags = ["--rules", "trl", "--set", "processor-aspect=error"]
        return trial

    def load(self, root, trial):
        collate = DataCollatorForVisionLanguageModeling(processor())
        with tempfile.TemporaryDirectory() as cache, contextlib.chdir(root):
            rows = datasets.load_dataset("json", data_files=str(next(root.glob("rows.*"))), cache_dir=cache)["train"]
            for row in rows.cast_column("images", datasets.List(datasets.Image())):
                text = processor().decode(collate([row])["input_ids"][0])
                assert text.count("<|vision_start|>") == len(row["images"])
                yield seen([number_of(image) for image in row["images"]], answers_in(text))


SUBJECT = Trl()
