from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from studies.management.arguments import study_named
from studies.management.progress_line import progress_line
from studies.simulation import SimulationError, simulate


class Command(BaseCommand):
    help = "Send simulated participants through a study, in place of its earlier dry run."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--participants", type=int, default=100, help="How many. By default 100.")
        parser.add_argument("--seed", type=int, default=1, help="The same seed gives the same data.")
        parser.add_argument(
            "--effect",
            type=float,
            default=0,
            help="The effect to plant in the primary outcome: a relative lift in counts and times (0.3 is +30%%), "
            "or scale points in ratings.",
        )

    def handle(self, *args: Any, slug: str, participants: int, seed: int, effect: float, **options: Any) -> None:
        study = study_named(slug)
        try:
            with progress_line(self.stderr, "Simulating", options["verbosity"], logged=True) as progress:
                cohort = simulate(study, participants, seed, effect, progress)
        except SimulationError as error:
            raise CommandError(error) from None
        study.log(None, "made a dry run", cohort.note)
        self.stdout.write(f"The dry run has finished. {cohort.note}")
        self.stdout.write(f"For its results: analyze {slug} --simulated")
