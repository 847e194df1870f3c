"""Random conversations, with LLaMA-Factory's own get_dataset and its template for Qwen2-VL."""

import json
import os
import sys
import tempfile
import types
from importlib.machinery import ModuleSpec
from unittest import mock

import transformers
from conversations import answers_in, processor, random_rows, seen, write_rows
from differential import Subject, number_of
from PIL import Image

# It is imported for sounds, which these datasets do not have.
sys.modules["torchaudio"] = mock.MagicMock(__spec__=ModuleSpec("torchaudio", None))
os.environ["DISABLE_VERSION_CHECK"] = "1"
from llamafactory.data import get_dataset, get_template_and_fix_tokenizer  # noqa: E402
from llamafactory.hparams import DataArguments  # noqa: E402

DIALECTS = [
    ("conversations", "from", "value", {"user": "human", "assistant": "gpt", "human": "user", "User": "Human"}),
    ("messages", "role", "content", {}),
    ("talk", "who", "says", {"user": "asker", "assistant": "model"}),
]


def tokenize(root, stage):
    """The rows of the entry `rows`, as the trainer gets them."""
    data = DataArguments(
        dataset="rows", dataset_dir=str(root), template="qwen2_vl", cutoff_len=10**6, default_system=""
    )
    template = get_template_and_fix_tokenizer(processor().tokenizer, data)
    with tempfile.TemporaryDirectory() as cache:
        model = types.SimpleNamespace(cache_dir=cache, hf_hub_token=None)
        training = transformers.Seq2SeqTrainingArguments(output_dir=cache, use_cpu=True, report_to="none")
        return list(
            get_dataset(template, model, data, training, stage, processor().tokenizer, processor())["train_dataset"]
        )


class LlamaFactory(Subject):
    name = "llamafactory"
    exceptions = {"list-or-string": "This version of datasets can keep both types in a column, and older ones raise."}

    def generate(self, rng):
        trial, rows = random_rows(rng)
        column, role_key, text_key, names = rng.choice(DIALECTS)
        ranking = rng.random() < 0.3
        records = []
        for row in rows:
            turns = [
                {role_key: names.get(role, role), text_key: text and "<image>" * placeholders + text}
                for role, placeholders, text in row.turns
            ]
            records.append({column: turns, "images": row.image_cell()})
            if ranking:
                answer = turns.pop() if turns else None
                records[-1] |= {
                    "chosen": answer,
                    "rejected": {role_key: names.get("assistant", "assistant"), text_key: "No."},
                }
        tags = {f"{role}_tag": names.get(role, role) for role in ("user", "assistant", "system")}
        entry = {
            "file_name": write_rows(rng, trial, records),
            "formatting": "sharegpt",
            "ranking": ranking,
            "columns": {"messages": column, "images": "images"}
            | ({"chosen": "chosen", "rejected": "rejected"} if ranking else {}),
            "tags": tags | {"role_tag": role_key, "content_tag": text_key},
        }
        if rng.random() < 0.15:
            group, key = rng.choice(
                [("columns", "images"), ("columns", "messages"), ("tags", "user_tag"), ("tags", "system_tag")]
            )
            del entry[group][key]
            trial.oddities.append(f"no {key} in the entry")
        trial.files["dataset_info.json"] = json.dumps({"rows": entry})
        return trial

    def load(self, root, trial):
        ranking = json.loads(trial.files["dataset_info.json"])["rows"]["ranking"]
        for row in tokenize(root, "rm" if ranking else "sft"):
            text = processor().decode(row["chosen_input_ids" if ranking else "input_ids"])
            images = [Image.open(path) for path in row["images"] or []]
            assert text.count("<|vision_start|>") == len(images)
            yield seen([number_of(image) for image in images], answers_in(text))


SUBJECT = LlamaFactory()
