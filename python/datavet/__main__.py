"""The `datavet` command."""

import os
import sys

from datavet import _PROGRAM


def main() -> None:
    os.execv(_PROGRAM, [_PROGRAM, *sys.argv[1:]])


if __name__ == "__main__":
    main()
