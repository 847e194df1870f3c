"""tools/datavet-slurm on a real Slurm."""

import json
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[2] / "tools/benchmark"))
from local_slurm import local_slurm, wait_until


@pytest.fixture
def slurm(place):
    with local_slurm(place.environment):
        yield place


def test_an_array_with_a_killed_task_gives_the_results_of_one_run(slurm):
    for number in range(600):
        slurm.picture(f"set/images/{number}.png", seed=number % 550, size=(64, 64))
    slurm.write_rows("set/metadata.jsonl", [{"file_name": f"images/{n}.png", "label": n % 4} for n in range(600)])
    slurm.run("datavet check set --num-classes 3 --out whole --no-cache", status=1)

    # Storage that is slow enough for a task to be caught in the middle, once it has saved some of its work.
    faults = f"LD_PRELOAD={slurm.project}/build/tests/libfile-faults.so FAULT_FOLDER={slurm.root}/set/images/"
    slurm.write("slow", f'#!/bin/sh\n[ $1 = check ] && export {faults} FAULT_DELAY_US=200000\nexec datavet "$@"\n')
    submit = f"chmod +x slow; DATAVET=./slow {slurm.project}/tools/datavet-slurm 3 'o ut' set --num-classes 3 --jobs 1"
    array, merge = slurm.run(submit).stdout.split()
    wait_until(lambda: "Entries  0\n" not in slurm.run("datavet cache --cache-dir 'o ut/cache/1'").stdout)
    slurm.run(f"scancel --batch --signal=STOP {array}_1; scontrol requeue {array}_1")
    wait_until(lambda: slurm.run("squeue -h").stdout == "")

    assert len(list((slurm / "o ut/shards").glob("listing-*[0-9]"))) == 1
    assert "Restarts=1" in slurm.run(f"scontrol show job {array}_1").stdout
    assert 0 < json.loads((slurm / f"o ut/shards/{array}/shard-1/shard.json").read_text())["probed"] < 200
    assert "ExitCode=1:0" in slurm.run(f"scontrol show job {merge}").stdout
    slurm.run("diff -r -x summary.json -x report.html -x shards -x cache -x logs whole 'o ut'")
    assert len(slurm.read_rows("whole/duplicates.jsonl")) == 50


def test_a_dataset_that_is_no_local_folder_is_not_said_to_hold_the_results(place):
    place.write("stand-in/sbatch", "#!/bin/sh\necho 1\n")
    place.run(
        f"chmod +x stand-in/sbatch; PATH=$PWD/stand-in:$PATH {place.project}/tools/datavet-slurm 2 out set.zip/a/b"
    )
