"""The parts of the benchmark about copies and wrong labels: how many are found, and how fast."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import copies
import wrong_labels
from harness import BUILD, Bench, peer, row, table
from measure import peak_mib, race, seconds


def groups_found(bench: Bench) -> list[list[str]]:
    return [json.loads(line)["paths"] for line in (bench.scratch / "out/duplicates.jsonl").read_text().splitlines()]


def duplicates(bench: Bench) -> None:
    root = bench.scratch / "planted"
    for name_of_kinds, kinds in (("planted copies", copies.KINDS), ("mirrored or turned copies", copies.TURNED)):
        planted = copies.plant(root, bench.jpegs, kinds)
        commands = {"CleanVision": peer("cleanvision", root), "datavet": bench.datavet(root, "--no-cache")}
        times = race(commands, bench.rounds)
        groups = {"CleanVision": json.loads(root.with_suffix(".json").read_text()), "datavet": groups_found(bench)}
        title = f"{len(bench.jpegs)} photos and {planted:,} {name_of_kinds}"
        table(title, "Tool", "Copies found", "False groups", "Seconds", "Against CleanVision")
        for name in commands:
            found, false = copies.score(groups[name])
            ratio = times["CleanVision"] / times[name]
            row(name, f"{found / planted:.1%}", str(false), f"{times[name]:.1f}", f"{ratio:.1f}x")
        shutil.rmtree(root)


def hashes(bench: Bench) -> None:
    table("Grouping the hashes of random pictures", "Hashes", "Of which the same", "Seconds", "Copies found")
    for count, same in ((1_000_000, 0), (1_000_000, 100_000), (10_000_000, 0)):
        took, share = subprocess.check_output([BUILD / "tests/hash-search", str(count), str(same)], text=True).split()
        row(f"{count:,}", f"{same:,}", took, f"{float(share):.1%}")


def altered(bench: Bench) -> None:
    table(f"{len(bench.jpegs)} photos and a copy of each, with `--semantic`", "The copy", "Found", "False groups")
    root = bench.scratch / "altered"
    for name, kind in copies.ALTERED.items():
        planted = copies.plant(root, bench.jpegs, {"copy": kind})
        seconds(bench.datavet(root, "--semantic"))
        found, false = copies.score(groups_found(bench))
        row(name, f"{found / planted:.0%}", str(false))
        shutil.rmtree(root)


def embedding(bench: Bench) -> None:
    root = bench.copies(bench.jpegs, 600)
    # A shard stops after the embeddings, as the peer does.
    ours = bench.datavet(root, "--no-cache", "--semantic", "--shard", "0/1")
    commands = {"transformers": peer("transformers", root / "images"), "datavet": ours}
    times = race(commands, bench.rounds)
    table("Embedding 600 JPEGs", "Tool", "Seconds", "Against transformers", "Peak MiB")
    for name, command in commands.items():
        row(name, f"{times[name]:.1f}", f"{times['transformers'] / times[name]:.2f}x", f"{peak_mib(command):.0f}")


def labels(bench: Bench) -> None:
    if not bench.noisy:
        return
    wrong = set(bench.noisy.with_suffix(".wrong.txt").read_text().splitlines())
    root = Path(shutil.copytree(bench.noisy, bench.scratch / "noisy"))
    table(
        f"Finding {len(wrong)} wrong labels", "Tool", "Average precision", "Precision of the flags", "Recall", "Seconds"
    )
    took = seconds(peer("cleanlab", root))
    row("cleanlab", *wrong_labels.quality(wrong, *wrong_labels.of_cleanlab(root.with_suffix(".json"))), f"{took:.0f}")
    took = seconds(bench.datavet(root, "--no-cache", "--semantic"))
    row("datavet", *wrong_labels.quality(wrong, *wrong_labels.of_datavet(bench.scratch / "out")), f"{took:.0f}")


def neighbours(bench: Bench) -> None:
    table("Scoring random embeddings of 1,000 classes", "Embeddings", "Seconds", "Wrong labels flagged", "Peak MiB")
    with subprocess.Popen([BUILD / "tests/neighbour-search", "1000000"], stdout=subprocess.PIPE, text=True) as search:
        assert search.stdout
        took, share = search.stdout.read().split()
        row("1,000,000", took, f"{float(share):.1%}", f"{os.wait4(search.pid, 0)[2].ru_maxrss / 1024:.0f}")


PARTS = (duplicates, hashes, altered, embedding, labels, neighbours)
