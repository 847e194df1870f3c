"""The cost of comparing two versions of a dataset."""

import json
import shutil

from harness import Bench, row, table
from measure import Command, peak_mib, race, seconds


def diffs(bench: Bench) -> None:
    count = 1_000_000
    root = bench.copies(bench.jpegs, 1000, count)
    manifest = root / "metadata.jsonl"
    for name in ("old", "new"):
        seconds(bench.datavet(root, "--num-classes", "10", "--out", str(bench.scratch / name)))
        # The new version has its rows in another order, and one in a hundred relabelled.
        rows = [json.loads(line) for line in manifest.read_text().splitlines()][::-1]
        for changed in rows[::100]:
            changed["label"] = (changed["label"] + 1) % 10
        manifest.write_text("".join(json.dumps(each) + "\n" for each in rows))
    results = [str(bench.scratch / name) for name in ("old", "new")]
    commands = {
        "datavet diff": Command([str(bench.program), "diff", *results, "--out", str(bench.scratch / "out")]),
        "`wc` on the two files": Command(["wc", *(f"{folder}/samples.jsonl" for folder in results)]),
    }
    table(f"Two stored results of {count:,} samples", "Command", "Seconds", "Peak MiB")
    for name, took in race(commands, bench.rounds).items():
        row(name, f"{took:.1f}", f"{peak_mib(commands[name]):.0f}")
    for folder in results:
        shutil.rmtree(folder)
