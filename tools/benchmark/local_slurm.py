"""A real Slurm of one node, which listens on loopback alone."""

import getpass
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def wait_until(condition: Callable[[], bool], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Slurm did not get there in {seconds} seconds")
        time.sleep(0.1 if seconds <= 120 else 2)


def configuration(folder: Path) -> str:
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


@contextmanager
def local_slurm(environment: dict[str, str]) -> Iterator[None]:
    """Runs the daemons, and points `environment` at them."""
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory() as name, ExitStack() as daemons:
        folder = Path(name)
        (folder / "slurm.conf").write_text(configuration(folder))
        (folder / "key").write_bytes(os.urandom(64))
        environment["SLURM_CONF"] = str(folder / "slurm.conf")

        def start(*words: str) -> None:
            daemon = daemons.enter_context(subprocess.Popen(words, env=environment, stderr=subprocess.DEVNULL))
            daemons.callback(daemon.terminate)

        files = [f"--{kind}-file={folder}/{kind}" for kind in ("key", "pid", "seed")]
        start("/usr/sbin/munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        wait_until((folder / "munge.socket").exists)
        start("/usr/sbin/slurmctld", "-D")
        start("/usr/sbin/slurmd", "-D", "-N", "localhost")
        wait_until(lambda: b"idle" in subprocess.run(["sinfo", "-h"], env=environment, capture_output=True).stdout)
        yield
