"""The worst that a participant, or a short job, waits while something else goes wrong or takes long.

    python -m benchmarks.waits [SCENARIO ...] [--scale 0.1]

Sizes are the site's stated limits where it has any. `hung_database` needs DATABASE_URL to name an empty PostgreSQL
database, as `.ci/with-postgresql python -m benchmarks.waits hung_database` arranges.
"""

import json

from django.utils import timezone

from benchmarks.harness import DEMO_ARTICLES, create_database, parser
from benchmarks.load import READING, open_study
from benchmarks.waits import failures, newsroom, research
from newsexplain.assets import collect_assets
from studies.models import Cohort

SCENARIOS = {
    each.__name__: each
    for each in (
        failures.stalled_browsers,
        failures.dying_workers,
        failures.hung_database,
        research.a_short_job,
        research.deleting_a_draft,
        research.gaze,
        research.a_large_study,
        newsroom.a_collection_in_use,
        newsroom.imports_at_the_limit,
    )
}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
    options.add_argument("--scale", type=float, default=1, help="multiplies the sizes of studies and files")
    given = options.parse_args()
    create_database(*DEMO_ARTICLES)
    collect_assets()
    open_study("reading", "phase-swap", **READING)
    for name in given.scenarios or SCENARIOS:
        for what, figures in SCENARIOS[name](given.scale):
            print(f"{name}: {what}: {json.dumps(figures)}", flush=True)
        # Or the next scenario's server would start by building their graphs.
        Cohort.objects.exclude(study__slug="reading").update(state=Cohort.State.CLOSED, closed_at=timezone.now())


if __name__ == "__main__":
    main()
