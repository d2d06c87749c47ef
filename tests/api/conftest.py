import pytest

from tests.api.client import Client, WireClient
from tests.serving import serving


@pytest.fixture
def api(world):
    return Client(world)


@pytest.fixture
def wire(world):
    with serving(world) as server:
        yield WireClient(world, server.port)
