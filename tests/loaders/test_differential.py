"""`datavet check` and the real loaders agree on random datasets.

DATAVET_DIFFERENTIAL_SEEDS is the number of datasets for each loader, or FIRST:END for a range of seeds.
"""

import collections
import importlib
import os
from pathlib import Path

import pytest
from differential import compare

MODULES = sorted(path.stem for path in Path(__file__).parent.glob("random_*.py"))


def seeds():
    return range(*map(int, os.environ.get("DATAVET_DIFFERENTIAL_SEEDS", "60").split(":")))


@pytest.mark.parametrize("module", MODULES)
def test_datavet_and_the_loader_agree(module, datavet, tmp_path, capsys):
    subject = importlib.import_module(module).SUBJECT
    outcomes = collections.Counter()
    disagreements = []
    for seed in seeds():
        try:
            outcomes[compare(subject, seed, datavet, tmp_path)] += 1
        except AssertionError as disagreement:
            disagreements.append(str(disagreement))
        except OSError as error:
            disagreements.append(f"The dataset of seed {seed} could not be written: {error}")
    with capsys.disabled():
        print(f"\n{subject.name}: {dict(sorted(outcomes.items()))}, {len(disagreements)} disagreements")
    if disagreements:
        pytest.fail("\n\n".join(disagreements), pytrace=False)
    # A generator whose datasets all pass, or all fail, tests only one of the two claims.
    assert len(seeds()) < 30 or (outcomes["passed"] and outcomes["refused"])
