"""The command line. It loads little until the workers are starting, so that their imports and its own overlap."""

import gc
import io
import sys

from model.cli.arguments import parser
from model.errors import InputError
from model.experiment.pool import Pool


def main(argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    arguments = parser().parse_args(argv)
    try:
        with Pool(arguments.jobs) as pool:
            # Modules live to the end, so collecting among them is wasted, now and at exit.
            gc.disable()
            from model.cli import commands

            gc.freeze()
            gc.enable()

            return getattr(commands, arguments.command)(arguments, pool)
    except InputError as error:
        print(f"{error} ({error.options})" if error.options else error, file=sys.stderr)
        return 2
    except MemoryError:
        print("There is not enough memory for this table. Close other programs, or use a part of it.", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. All files were written before anything was printed.
        sys.stdout = io.StringIO()
        return 0
    except KeyboardInterrupt:
        return 130
