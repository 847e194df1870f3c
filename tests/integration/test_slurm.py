"""A real Slurm of one node, which listens on loopback alone."""

import getpass
import json
import os
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def configuration(folder):
    user = getpass.getuser()
    return f"""
        ClusterName=test
        SlurmctldHost=localhost(127.0.0.1)
        SlurmctldPort={free_port()}
        SlurmdPort={free_port()}
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
        SlurmUser={user}
        SlurmdUser={user}
        AuthInfo=socket={folder}/munge.socket,cred_expire=5
        StateSaveLocation={folder}/state
        SlurmdSpoolDir={folder}/spool
        SlurmctldPidFile={folder}/slurmctld.pid
        SlurmdPidFile={folder}/slurmd.pid
        MailProg=/bin/true
        MpiDefault=none
        ProctrackType=proctrack/linuxproc
        TaskPlugin=task/none
        SelectType=select/cons_tres
        SelectTypeParameters=CR_CPU
        SlurmdParameters=config_overrides
        SchedulerParameters=batch_sched_delay=0,sched_interval=1
        ReturnToService=2
        NodeName=localhost NodeAddr=127.0.0.1 CPUs=16
        PartitionName=all Nodes=localhost Default=YES
    """.replace("        ", "")


@pytest.fixture
def slurm(place):
    # Not under `place`, since the path of a socket must be short.
    with tempfile.TemporaryDirectory() as name, ExitStack() as daemons:
        folder = Path(name)
        (folder / "slurm.conf").write_text(configuration(folder))
        (folder / "key").write_bytes(os.urandom(64))
        place.environment["SLURM_CONF"] = str(folder / "slurm.conf")

        def start(*words):
            daemon = daemons.enter_context(subprocess.Popen(words, env=place.environment))
            daemons.callback(daemon.terminate)

        files = [f"--{kind}-file={folder}/{kind}" for kind in ("key", "pid", "seed")]
        start("/usr/sbin/munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        wait_until((folder / "munge.socket").exists)
        start("/usr/sbin/slurmctld", "-D")
        start("/usr/sbin/slurmd", "-D", "-N", "localhost")
        wait_until(lambda: "idle" in place.run("sinfo -h -o %T || true").stdout)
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

    assert "Restarts=1" in slurm.run(f"scontrol show job {array}_1").stdout
    assert 0 < json.loads((slurm / f"o ut/shards/{array}/shard-1/shard.json").read_text())["probed"] < 200
    assert "ExitCode=1:0" in slurm.run(f"scontrol show job {merge}").stdout
    slurm.run("diff -r -x summary.json -x report.html -x shards -x cache -x logs whole 'o ut'")
    assert len(slurm.read_rows("whole/duplicates.jsonl")) == 50
