import pytest

from tests.support.publisher import publisher  # noqa: F401


@pytest.fixture
def base(client, collection, owner):
    """The address of a collection whose owner is signed in."""
    collection.owner = owner
    collection.save()
    client.force_login(owner)
    return f"/console/collections/{collection.pk}/"
