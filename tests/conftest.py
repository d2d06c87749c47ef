import gc
import shutil
import warnings

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.world", "tests.api.client")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_configure():
    """pytest-golden needs that hook only to update goldens, and bin/test turns it on for that."""
    warnings.filterwarnings("ignore", message="Add 'enable_assertion_pass_hook=true'")


def pytest_collection_finish():
    """As loopyd does for itself: what is loaded stays, so no collection need look at it again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def never_the_users_state_root(monkeypatch):
    monkeypatch.setenv("LOOPY_OPERATOR_HOME", "/dev/null/no-state-root")
    for name in ("LOOPY_JOURNAL_KEY", "LOOPY_OPERATOR_PORT", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")


@pytest.fixture
def empty(tmp_path):
    """A state root that does not exist yet."""
    from tests.world import World

    return World(tmp_path)


@pytest.fixture(scope="session")
def blank_database(tmp_path_factory):
    """Running the migrations would be most of the cost of many a test."""
    from evolve.store.migrate import create

    create(path := tmp_path_factory.mktemp("blank") / "audit.db")
    return path


@pytest.fixture
def world(empty, blank_database):
    """A state root with ship-watch installed."""
    empty.root.mkdir(mode=0o700, exist_ok=True)
    shutil.copy(blank_database, empty.root)
    empty.install()
    return empty
