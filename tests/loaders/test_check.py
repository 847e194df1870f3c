"""`datavet check` and the real loaders agree on which datasets are fit to train on."""

import pytest
from catalogue import LAYOUTS
from model import VICTIMS, Harm
from training import observe

CASES = [pytest.param(layout, fault, id=f"{layout.name}-{fault.name}") for layout in LAYOUTS for fault in layout.faults]


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.name)
def test_healthy_dataset_passes_and_trains(layout, datavet, tmp_path):
    root = tmp_path / "dataset"
    samples = layout.generate(root)
    errors, report = datavet.errors(layout, root)
    assert not errors, report
    assert observe(layout, root, samples) == (Harm.NONE, "")


@pytest.mark.parametrize(("layout", "fault"), CASES)
def test_error_exactly_where_training_is_harmed(layout, fault, datavet, tmp_path):
    root = tmp_path / "dataset"
    samples = layout.generate(root, [(fault, VICTIMS[2])])
    # datavet goes first, since Ultralytics writes into the dataset.
    errors, report = datavet.errors(layout, root)
    harm, evidence = observe(layout, root, samples)
    story = f"{harm.value}: {evidence}; datavet's errors: {sorted(errors)}\n{report}"
    assert harm is fault.harm, story
    if fault.rule is None:
        assert not errors, story
    else:
        assert fault.rule in errors, story
