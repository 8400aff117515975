import os

import pytest
import threadpoolctl
from hypothesis import settings

from model.experiment.pool import Pool
from tests.tables import ROOT

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    """Deprecations are errors in workers and other child processes as well."""
    os.environ["PYTHONWARNINGS"] = ",".join(config.getini("filterwarnings"))


@pytest.fixture(scope="module", autouse=True)
def one_native_thread():
    """As in a worker. On small tables, more only get in each other's way."""
    threadpoolctl.threadpool_limits(1)


@pytest.fixture(scope="session")
def pool():
    with Pool(2) as made:
        yield made


@pytest.fixture
def shared():
    """Public tables that are kept beside the checkout, not in it."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the shared tables are absent")
    return folder
