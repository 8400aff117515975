"""The life of a worker process. It imports little before its thread limits are set."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from model.experiment.preload import preload


@dataclass(frozen=True)
class Failure:
    reason: str


@dataclass(frozen=True)
class Undelivered(Failure):
    """The task did not reach the worker, which still holds the shared data that it held before."""


def serve(connection: Connection) -> None:
    """Answer each `(shared, call)` with `call(shared)`. `None` for `shared` means the same as last time."""
    _settle_in()
    shared = None
    with suppress(EOFError, OSError):
        connection.send(None)
        while True:
            task = _receive(connection)
            if isinstance(task, Undelivered):
                connection.send(task)
                continue
            new, call = task
            shared = shared if new is None else new
            connection.send_bytes(_pickled(_answer(call, shared)))


def _receive(connection: Connection) -> tuple[Any, Callable[[Any], Any]] | Undelivered:
    # Apart from the reading, so that an error in unpickling is not taken for a closed pipe.
    message = connection.recv_bytes()
    try:
        return pickle.loads(message)
    except Exception as error:
        return Undelivered(f"Its worker process could not read the task: {cause(error)}")


def _answer(call: Callable[[Any], Any], shared: Any) -> Any:
    try:
        return call(shared)
    except Exception as error:
        return Failure(_explained(error))


def _pickled(answer: Any) -> bytes:
    try:
        return pickle.dumps(answer)
    except Exception as error:
        return pickle.dumps(Failure(f"Its worker process could not send the answer: {cause(error)}"))


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The window must stay quick while workers fill the cores.
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    gc.disable()
    preload()
    gc.freeze()
    gc.enable()
    import sklearn
    import threadpoolctl

    threadpoolctl.threadpool_limits(1)
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    # What matters to the user, such as a fit that did not converge, comes back as a note.
    # Filters from `-W` or PYTHONWARNINGS stay in front: that is how the tests make deprecations errors here.
    warnings.simplefilter("ignore", append=bool(sys.warnoptions))


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def cause(error: Exception) -> str:
    """An error's own words, on one line."""
    if isinstance(error, MemoryError):
        return "There was not enough memory."
    return " ".join(str(error).split())[:300] or type(error).__name__


def _explained(error: Exception) -> str:
    text = cause(error)
    if isinstance(error, MemoryError):
        return text
    if "libomp" in text:
        return "It needs the OpenMP library. Install it with: brew install libomp"
    if "libgomp" in text:
        return "It needs the OpenMP library. Install the package libgomp1 (Debian, Ubuntu) or libgomp (Fedora)."
    return f"It could not be fitted: {text}"
