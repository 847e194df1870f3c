"""What `datavet fix` makes of a mix of faults loads with exactly the right samples, and trains."""

import os
import random

import pytest
from catalogue import LAYOUTS
from model import VICTIMS, Cure, meant, seen
from training import step

SEEDS = range(int(os.environ.get("DATAVET_LOADERS_SEEDS", "1")))
FAULTS_IN_A_MIX = 5


def mixes(layout, seed):
    """Deals out all curable faults at random. A mix has each in another sample, and at most one of a whole file."""
    chance = random.Random(f"{layout.name} {seed}")
    curable = [fault for fault in layout.faults if fault.cure is not Cure.BY_HAND]
    chance.shuffle(curable)
    whole = [fault for fault in curable if fault.whole]
    single = [fault for fault in curable if not fault.whole]
    count = max(len(whole), -(-len(single) // FAULTS_IN_A_MIX))
    for index in range(count):
        faults = single[index::count] + whole[index : index + 1]
        yield list(zip(faults, chance.sample(VICTIMS, len(faults)), strict=True))


def contents(root):
    files = [path for path in root.rglob("*") if not path.is_dir()]
    return {path: path.readlink() if path.is_symlink() else path.read_bytes() for path in files}


CASES = [
    pytest.param(layout, mix, ["--copy"] if (seed + index) % 2 else [], id=f"{layout.name}-{seed}-{index}")
    for layout in LAYOUTS
    for seed in SEEDS
    for index, mix in enumerate(mixes(layout, seed))
]


@pytest.mark.parametrize(("layout", "mix", "options"), CASES)
def test_fixed_dataset_loads_and_trains(layout, mix, options, datavet, tmp_path):
    root, fixed = tmp_path / "dataset", tmp_path / "fixed"
    samples = layout.generate(root, mix)
    before = contents(root)
    print("planted:", ", ".join(fault.name if fault.whole else f"{fault.name} in {victim}" for fault, victim in mix))

    status, report = datavet.run("fix", root, "--to", fixed, "--force", *options, *layout.flags)
    assert status == 0, report
    errors, report = datavet.errors(layout, fixed)
    assert not errors, report

    items = layout.load(fixed)
    assert seen(items) == meant(sample for sample in samples if sample.kept)
    step(layout, fixed, items)
    layout.check_fixed(root, fixed)
    assert contents(root) == before, "fixing, or training on the result, changed the original"
