"""The `newsexplain` command, which `manage.py` also runs."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsexplain.settings")
    execute_from_command_line(sys.argv)
