import pytest

pytest.register_assert_rewrite("tests.api.client")

from tests.api.client import Client, WireClient, serving  # noqa: E402


@pytest.fixture
def api(world):
    return Client(world)


@pytest.fixture
def wire(world):
    with serving(world) as server:
        yield WireClient(world, server.port)
