"""Measures how well a tool ranks and flags the labels that are known to be wrong."""

import json
from pathlib import Path

Result = tuple[dict[str, float], set[str]]


def of_datavet(out: Path) -> Result:
    scores, findings = (
        map(json.loads, (out / name).read_text().splitlines()) for name in ("scores.jsonl", "findings.jsonl")
    )
    flagged = {finding["path"] for finding in findings if finding["rule"] == "likely-wrong-label"}
    # An image of a very small class has no score.
    return {line["path"]: line["label_score"] or 0.0 for line in scores}, flagged


def of_cleanlab(file: Path) -> Result:
    lines = json.loads(file.read_text())
    return {path: -quality for path, quality, _ in lines}, {path for path, _, is_flagged in lines if is_flagged}


def quality(wrong: set[str], scores: dict[str, float], flagged: set[str]) -> list[str]:
    """The average precision of the scores, and the precision and recall of the flags."""
    ranks = [rank for rank, path in enumerate(sorted(scores, key=lambda path: -scores[path]), 1) if path in wrong]
    average = sum(found / rank for found, rank in enumerate(ranks, 1)) / len(wrong)
    hits = len(flagged & wrong)
    return [f"{share:.2f}" for share in (average, hits / max(len(flagged), 1), hits / len(wrong))]
