"""Loading the learners' libraries, without the parts that they import and Tenfold's tasks do not use."""

import importlib
import sys
from contextlib import suppress
from types import ModuleType
from typing import Any

PRELOADED = ("sklearn.tree", "sklearn.naive_bayes", "sklearn.svm", "lightgbm", "model.experiment.tasks")
OPTIONAL = ("pandas", "pyarrow", "rich")  # The learners import these if they can. Tasks use plain arrays.
STATISTICS = "scipy.stats"  # scikit-learn insists on it, and it takes as long as all the rest.


class _Deferred(ModuleType):
    """Stands in for a module until it is really used. A name that is taken from it before then can only be called."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            return lambda *arguments, **keywords: getattr(self, name)(*arguments, **keywords)
        return getattr(importlib.import_module(self.__name__), name)


def preload() -> None:
    stand_ins: dict[str, Any] = dict.fromkeys(OPTIONAL) | {STATISTICS: _Deferred(STATISTICS)}
    stand_ins = {name: module for name, module in stand_ins.items() if name not in sys.modules}
    sys.modules.update(stand_ins)
    for name in PRELOADED:
        # A library that cannot load fails its own classifier later, with the reason.
        with suppress(ImportError, OSError):
            importlib.import_module(name)
    for name in stand_ins:
        del sys.modules[name]
