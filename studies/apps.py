from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class StudiesConfig(AppConfig):
    name = "studies"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        post_migrate.connect(_finish_upgrade, sender=self)


def _finish_upgrade(plan: Any = (), **signal: Any) -> None:
    """Rewording explanations needs today's models, which a migration cannot use."""
    applied = [migration.name for migration, _ in plan if migration.app_label == "studies"]
    if "0001_initial" not in applied and any(name.endswith("data_cards_as_seen") for name in applied):
        from studies.participation.traces.clearing import clear_traces, note_earlier_traces

        note_earlier_traces()
        clear_traces()
