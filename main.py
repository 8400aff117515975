"""Entry point: a subcommand runs the command line, and anything else opens the window."""

import multiprocessing
import os
import sys
from pathlib import Path

# Installed, this folder is the package `tenfold`, and `model` and `gui` lie inside it.
sys.path.insert(0, str(Path(__file__).resolve().parent))


def main() -> int:
    # Workers fill the cores, so numpy's own threads would only compete with them.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    multiprocessing.freeze_support()
    from model.cli import arguments

    if arguments.wants_command_line(sys.argv[1:]):
        from model import cli

        return cli.main(sys.argv[1:])

    from gui.launch import open_window

    return open_window(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
