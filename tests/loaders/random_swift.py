"""Random conversations, with ms-swift's own load_dataset and its template for Qwen2-VL."""

import contextlib
import functools
import os
import tempfile

import transformers
from conversations import answers_in, processor, random_rows, seen, write_rows
from differential import Subject, number_of
from PIL import Image

os.environ.update(USE_HF="1", MODELSCOPE_CACHE=os.environ["HF_HOME"], LOG_LEVEL="ERROR")
from swift.dataset import load_dataset  # noqa: E402
from swift.model import get_processor  # noqa: E402
from swift.template import get_template  # noqa: E402


@functools.cache
def template():
    with tempfile.TemporaryDirectory() as folder:
        processor().save_pretrained(folder)
        transformers.Qwen2VLConfig().save_pretrained(folder)
        made = get_template(get_processor(folder, model_type="qwen2_vl"), max_length=10**6, template_type="qwen2_vl")
    made.set_mode("train")
    return made


class Swift(Subject):
    name = "swift"
    exceptions = {"list-or-string": "This version of datasets can keep both types in a column, and older ones raise."}

    def generate(self, rng):
        trial, rows = random_rows(rng)
        column = rng.choice(["images"] * 8 + ["image", "image_paths"])
        records = [
            {
                "messages": [
                    {"role": role, "content": text and "<image>" * placeholders + text}
                    for role, placeholders, text in row.turns
                ],
                column: row.image_cell(),
            }
            for row in rows
        ]
        write_rows(rng, trial, records)
        trial.flags = ["--rules", "swift", "--set", "processor-aspect=error"]
        return trial

    def load(self, root, trial):
        with contextlib.chdir(root):
            rows, _ = load_dataset([str(next(root.glob("rows.*")))], load_from_cache_file=False)
            for row in rows:
                images = [Image.open(image["path"]) for image in row.get("images") or []]
                text = processor().decode(template().encode(row)["input_ids"])
                assert text.count("<|vision_start|>") == len(images)
                assert "<image>" not in text
                yield seen([number_of(image) for image in images], answers_in(text))


SUBJECT = Swift()
