import os

import pytest
from hypothesis import settings

from model.experiment.pool import Pool
from tests.tables import ROOT

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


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
