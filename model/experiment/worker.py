"""The life of a worker process. It imports little before its thread limits are set."""

import gc
import importlib
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

PRELOADED = ("sklearn.tree", "sklearn.naive_bayes", "sklearn.svm", "lightgbm", "model.experiment.tasks")


@dataclass(frozen=True)
class Failure:
    reason: str


def serve(connection: Connection) -> None:
    """Answer each `(shared, call)` with `call(shared)`. `None` for `shared` means the same as last time."""
    _settle_in()
    shared = None
    with suppress(EOFError, OSError):
        connection.send(None)
        while True:
            new, call = connection.recv()
            shared = shared if new is None else new
            try:
                answer = call(shared)
            except MemoryError:
                answer = Failure("There was not enough memory.")
            except Exception as error:
                answer = Failure(_explained(error))
            connection.send(answer)


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The window must stay quick while workers fill the cores.
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    # The learners import these if they can, which costs a fifth of the start. Tasks use plain arrays.
    unused = [name for name in ("pandas", "pyarrow", "rich") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unused))  # type: ignore[arg-type]
    gc.disable()
    for name in PRELOADED:
        # A library that cannot load fails its own classifier later, with the reason.
        with suppress(ImportError, OSError):
            importlib.import_module(name)
    for name in unused:
        del sys.modules[name]
    gc.freeze()
    gc.enable()
    import sklearn
    import threadpoolctl

    threadpoolctl.threadpool_limits(1)
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    # What matters to the user, such as a fit that did not converge, comes back as a note.
    warnings.simplefilter("ignore")


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _explained(error: Exception) -> str:
    text = " ".join(str(error).split())[:300] or type(error).__name__
    if "libomp" in text:
        return "It needs the OpenMP library. Install it with: brew install libomp"
    if "libgomp" in text:
        return "It needs the OpenMP library. Install the package libgomp1 (Debian, Ubuntu) or libgomp (Fedora)."
    return f"It could not be fitted: {text}"
