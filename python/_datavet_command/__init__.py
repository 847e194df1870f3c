"""The `datavet` command. It is outside the datavet package, since importing that takes longer than many checks do."""

import os
import sys

PROGRAM = os.path.join(os.path.dirname(os.path.dirname(__file__)), "datavet", "bin", "datavet")


def program_environment() -> dict[str, str]:
    """Tells the program which Python to ask first for its PyTorch."""
    return {**os.environ, "DATAVET_PYTHON": sys.executable}


def main() -> None:
    os.execve(PROGRAM, [PROGRAM, *sys.argv[1:]], program_environment())
