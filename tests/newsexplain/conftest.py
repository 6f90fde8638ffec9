import shutil

import pytest
from django.db import connection


@pytest.fixture
def own_home(settings, tmp_path, transactional_db):
    """A home whose SQLite file the test may replace or break."""
    settings.HOME = home = tmp_path / "home"
    settings.PICTURES_DIR = home / "pictures"
    home.mkdir()
    usual = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        connection.close()
        connection.settings_dict["NAME"] = shutil.copy(usual, home / "db.sqlite3")
    yield home
    connection.close()
    connection.settings_dict["NAME"] = usual
