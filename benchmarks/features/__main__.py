"""Times the commands, console pages and admin pages, at the usual size and at ten times it.

    python -m benchmarks.features ARTICLES.jsonl [--parts NAME ...] [--scales 1 10] [--skip PATTERN]

The usual size is 200 participants with 500 exposures each, 2,000 articles, a log of 10,000 clicks, a feed of 50 items
and 20 researchers with a study each. Commands run as processes, start-up included. Pages go through Django's test
client, and give the best of three unless they are slow. A run of all parts ends by naming whatever it did not time.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

from django.core.management import call_command, get_commands
from django.urls import URLResolver, get_resolver

from benchmarks.article_files import HELP, read_articles
from benchmarks.features import accounts, building, collections, factors, gaze, outputs, panels, running
from benchmarks.features.sweep import FILES, Sweep
from benchmarks.harness import create_database, parser
from newsexplain.assets import collect_assets

PARTS = {
    "accounts": accounts.accounts,
    "imports": collections.imports,
    "curation": collections.curation,
    "feeds": collections.feeds,
    "design": building.design,
    "factors": factors.factors,
    "factorial": factors.factorial_results,
    "launch": building.launch,
    "monitor": running.monitor,
    "lending": running.lending,
    "steps": panels.steps,
    "reminders": panels.reminders,
    "gaze": gaze.gaze,
    "results": outputs.results,
    "exports": outputs.exports,
    "backups": outputs.backups,
    "evaluate": outputs.evaluate,
}
TIMED_ELSEWHERE = {"serve", "demo"}  # by `load` and `first_page`
NEED_A_PUBLIC_ADDRESS = {"check_address", "console:address"}


def console_views(resolver: URLResolver) -> Iterator[str]:
    for each in resolver.url_patterns:
        yield from console_views(each) if isinstance(each, URLResolver) else [f"console:{each.name}"]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("articles", type=Path, help=HELP)
    options.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, metavar="NAME", help=", ".join(PARTS))
    options.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    options.add_argument("--skip", metavar="PATTERN", help="leave out the tasks that match, such as 'format xlsx'")
    given = options.parse_args()
    sweep = Sweep(read_articles(given.articles), given.skip)
    create_database()
    collect_assets()
    for part in given.parts:
        for scale in given.scales:
            call_command("flush", interactive=False)
            FILES.mkdir()
            sweep.begin(part, scale)
            PARTS[part](sweep)
            shutil.rmtree(FILES)
    if set(given.parts) == set(PARTS):
        commands = {name for name, app in get_commands().items() if app in ("newsexplain", "studies")}
        pages = set(console_views(get_resolver().namespace_dict["console"][1]))
        everything = (commands | pages) - TIMED_ELSEWHERE - NEED_A_PUBLIC_ADDRESS
        print("Not timed:", ", ".join(sorted(everything - sweep.reached)) or "nothing")


if __name__ == "__main__":
    main()
