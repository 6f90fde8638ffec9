import pytest


@pytest.fixture
def console(client, owner, collection):
    client.force_login(owner)
    return client
