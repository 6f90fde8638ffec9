"""What a load balancer or a monitor is told."""

from unittest.mock import Mock

import pytest

from studies import full_disk


@pytest.mark.parametrize(("free", "status", "text"), [(0, 503, "the disk is full\n"), (2**30, 200, "ok\n")])
def test_health_fails_while_the_disk_is_full(client, db, monkeypatch, django_assert_num_queries, free, status, text):
    monkeypatch.setattr(full_disk.shutil, "disk_usage", lambda path: Mock(free=free))
    with django_assert_num_queries(1):
        answer = client.get("/health/")
    assert (answer.status_code, answer.text) == (status, text)
