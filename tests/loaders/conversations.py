"""Random conversations, and a Qwen2-VL processor whose tokens are bytes, so that no model is needed."""

import functools
import io
import itertools
import json

import pictures
import tokenizers
import transformers
from differential import Seen, Trial, picture
from PIL import Image

SPECIAL = ["<|im_start|>", "<|im_end|>", "<|vision_start|>", "<|vision_end|>", "<|image_pad|>", "<|video_pad|>"]
# As in Qwen2-VL, a turn is its role and then its images and texts in order.
TEMPLATE = (
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{% for block in turn.content %}"
    "{% if block.type == 'image' %}<|vision_start|><|image_pad|><|vision_end|>"
    "{% else %}{{ block.text + '' }}{% endif %}{% endfor %}<|im_end|>\n{% endfor %}"
)
FAULTS = [
    *["fewer", "more", "missing", "cut", "wide", "string"],
    *["alias", "capital", "unknown", "twice", "late-system", "unanswered", "no-answer", "null", "no-turns"],
]


@functools.cache
def processor():
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    model = tokenizers.Tokenizer(tokenizers.models.BPE({byte: number for number, byte in enumerate(alphabet)}, []))
    model.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    model.decoder = tokenizers.decoders.ByteLevel()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=model, eos_token="<|im_end|>", pad_token="<|endoftext|>", extra_special_tokens=SPECIAL
    )
    images = transformers.Qwen2VLImageProcessor(min_pixels=56 * 56, max_pixels=16384 * 28 * 28)
    return transformers.Qwen2VLProcessor(images, tokenizer, transformers.Qwen2VLVideoProcessor(), TEMPLATE)


def seen(numbers, answers):
    return Seen("", numbers[0] if numbers else -1, repr((list(numbers), list(answers))))


def answers_in(text):
    """The answers in a conversation that has been through the template."""
    return [part.split("<|im_end|>")[0] for part in text.split("<|im_start|>assistant\n")[1:]]


class Row:
    """A conversation as a list of [role, number of placeholders, text], with the paths of its images."""

    def __init__(self, rng, numbers, trial):
        self.numbers = list(itertools.islice(numbers, rng.choice([0, 1, 1, 1, 2])))
        self.images = [f"images/{number} é.png" for number in self.numbers]
        trial.files |= {path: picture(number) for path, number in zip(self.images, self.numbers, strict=True)}
        self.turns = [["system", 0, "Be brief."]] if rng.random() < 0.3 else []
        for round_number in range(rng.randint(1, 3)):
            placeholders = 0 if round_number else len(self.images)
            self.turns += [["user", placeholders, "What is it?"], ["assistant", 0, f"Café {rng.randrange(10**6)}."]]
        self.is_string = False

    def answers(self):
        return [text for role, _, text in self.turns if role == "assistant"]

    def plant(self, fault, trial):
        prompt = next(turn for turn in self.turns if turn[0] == "user")
        if fault in ("fewer", "more"):
            prompt[1] = max(prompt[1] + (1 if fault == "more" else -1), 0)
        elif fault == "missing" and self.images:
            del trial.files[self.images[0]]
        elif fault == "cut" and self.images:
            trial.files[self.images[0]] = trial.files[self.images[0]][:80]
        elif fault == "wide" and self.images:
            colour = Image.open(io.BytesIO(trial.files[self.images[0]])).getpixel((2, 2))
            trial.files[self.images[0]] = pictures.encode(Image.new("RGB", (2500, 12), colour), "PNG")
        elif fault == "string":
            self.is_string = len(self.images) == 1
        elif fault in ("alias", "capital", "unknown"):
            prompt[0] = {"alias": "human", "capital": "User", "unknown": "narrator"}[fault]
        elif fault in ("twice", "late-system"):
            self.turns.insert(-1, ["user" if fault == "twice" else "system", 0, "Well?"])
        elif fault == "unanswered":
            self.turns.append(["user", 0, "Sure?"])
        elif fault == "no-answer":
            self.turns = self.turns[: self.turns.index(prompt) + 1]
        elif fault == "null":
            self.turns[-1][2] = None
        elif fault == "no-turns":
            self.turns = []

    def image_cell(self):
        return self.images[0] if self.is_string else self.images


def random_rows(rng, faults=FAULTS):
    """A trial that has the images and what was meant, and the rows that are still to be written."""
    trial, numbers = Trial(), itertools.count()
    rows = [Row(rng, numbers, trial) for _ in range(rng.randint(5, 8))]
    trial.meant = [("", seen(row.numbers, row.answers())) for row in rows]
    trial.oddities = rng.sample(faults, rng.choice([0, 1, 1]))
    for fault in trial.oddities:
        rng.choice(rows).plant(fault, trial)
    return trial, rows


def write_rows(rng, trial, records):
    """Saves them as JSON Lines or as an array, and returns the file's name."""
    escapes = rng.random() < 0.5
    if rng.random() < 0.5:
        name, text = "rows.jsonl", "".join(json.dumps(record, ensure_ascii=escapes) + "\n" for record in records)
    else:
        name, text = "rows.json", json.dumps(records, ensure_ascii=escapes, indent=rng.choice([None, 2]))
    trial.files[name] = text.replace("\n", "\r\n") if rng.random() < 0.2 else text
    return name
