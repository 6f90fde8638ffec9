import io

from django.core.management import call_command


def run(*arguments):
    """What the command prints."""
    call_command(*arguments, stdout=(printed := io.StringIO()))
    return printed.getvalue()
