import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.world", "tests.api.client")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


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


@pytest.fixture
def world(empty):
    """A state root with ship-watch installed."""
    empty.install()
    return empty
