"""Import articles from a file or an address: all of them or none, and repeatable."""

from pathlib import Path
from tempfile import TemporaryDirectory

from recommender.tabular import InputTable
from studies.models import Collection, Feed
from studies.newsroom.errors import NewsroomError, bad_rows
from studies.newsroom.importing.drafts import Batch, draft_articles
from studies.newsroom.importing.full_text import add_full_text
from studies.newsroom.importing.languages import language_code
from studies.newsroom.importing.picture_downloads import download_ahead
from studies.newsroom.importing.pictures import attach_local_pictures
from studies.newsroom.importing.planning import plan_import
from studies.newsroom.importing.storing import Report, store
from studies.newsroom.markup import one_line
from studies.newsroom.options import MAX_FILE_BYTES, Options
from studies.newsroom.queueing import retry_pictures
from studies.newsroom.sources import fetching
from studies.newsroom.sources.bundles import Folder, opened_bundle
from studies.newsroom.sources.feeds import NOWHERE, Origin
from studies.newsroom.sources.files import read_articles, refusing_bad_tables
from studies.newsroom.sources.uploads import safe_name
from studies.plurals import counted
from studies.progress import Progress, no_progress

DEFAULTS = Options()
FEED_PICTURE_SECONDS = 30


def import_file(
    path: str | Path, collection: str, options: Options = DEFAULTS, progress: Progress = no_progress
) -> Report:
    """Imports a table, a feed or a zip with pictures. Pictures at web addresses are left to be downloaded.

    Args:
        path: The file. A table may name picture files in or below its folder.
        collection: Its name. It is made if there is none of that name.
        options: How to read the file, and what to add to its articles.
        progress: Called with the work done and its total.
    """
    return import_bundle(Path(path), collection_named(collection), options, progress, with_neighbours=True)


def import_bundle(
    path: Path,
    collection: Collection,
    options: Options,
    progress: Progress,
    origin: Origin = NOWHERE,
    *,
    with_neighbours: bool = False,
) -> Report:
    with refusing_bad_tables(), opened_bundle(path, with_neighbours=with_neighbours) as (name, data, folder):
        table = read_articles(data, name, options.layout, origin)
        return import_table(table, collection, options, progress, folder=folder)


def import_source(source: str, name: str, options: Options, progress: Progress = no_progress) -> Report:
    """`source` is a path or a web address."""
    if "://" not in source:
        return import_file(source, name, options, progress)
    fetched = fetching.fetch(source, MAX_FILE_BYTES, seconds=120)
    with TemporaryDirectory() as folder:
        path = Path(folder, safe_name(fetched.file_name))
        path.write_bytes(fetched.data)
        return import_bundle(path, collection_named(name), options, progress, Origin(source, fetched.url))


def collection_named(name: str) -> Collection:
    """The stored one, or a new one that is saved along with its first articles."""
    name = one_line(name)
    if not 0 < len(name) <= 100:
        raise NewsroomError("A collection's name has 1 to 100 characters.")
    return Collection.objects.filter(name=name).first() or Collection(name=name)


def import_table(
    table: InputTable,
    collection: Collection,
    options: Options,
    progress: Progress = no_progress,
    feed: Feed | None = None,
    folder: Folder | None = None,
) -> Report:
    _check(collection, options)
    with refusing_bad_tables():
        batch = draft_articles(table, options, _part(progress, 0, 25))
    notes = [*table.outline.notes, *batch.notes]
    if batch.columns:
        notes.append(f"Its own columns are kept as the fields {', '.join(f'{{{name}}}' for name in batch.columns)}.")
    notes += _note("no picture", attach_local_pictures(batch.drafts, options, folder))
    plan = plan_import(collection, batch, options, feed)
    if plan.problems and not (options.skip_bad_rows or batch.is_feed):
        raise bad_rows(plan.problems, options.name_of("skip-bad-rows"))
    if not batch.drafts and not (batch.is_feed and (feed or collection.pk)):
        raise NewsroomError(f"{table.file} has no {'usable ' if plan.problems else ''}articles.")
    if collection.pk is None:
        collection.language = language_code(options.language or batch.language) or "en"
        notes.append(f"The collection is new, and its keywords follow the language {collection.language!r}.")
    elif note := language_note(collection, batch):
        notes.append(note)
    if options.full_text:
        notes += _note("only the source's own text", add_full_text(plan.new, _part(progress, 25, 70)))
    if feed:
        download_ahead(plan.new, FEED_PICTURE_SECONDS)
    report = store(collection, plan, options, _part(progress, 70 if options.full_text else 25, 97), feed)
    retry_pictures(plan.failed_pictures)
    report.notes = notes
    return report


def language_note(collection: Collection, batch: Batch) -> str:
    language = batch.language
    if language in ("", language_code(collection.language)):
        return ""
    return f"The articles seem to be in {language!r}, but keywords follow the collection's {collection.language!r}."


def _check(collection: Collection, options: Options) -> None:
    language = language_code(options.language)
    if options.language and not language:
        raise NewsroomError(f"{options.language!r} is not a language. Give a code such as en, de or it.")
    if language and collection.pk and language != language_code(collection.language):
        raise NewsroomError(f"{collection} is in {collection.language!r}. Change that in its settings in the console.")
    if len(options.category) > 100:
        raise NewsroomError("A category's name has at most 100 characters.")


def _note(lack: str, failures: list[str]) -> list[str]:
    return [f"{counted(len(failures), 'article')} came with {lack}. The first: {failures[0]}"] if failures else []


def _part(progress: Progress, start: int, end: int) -> Progress:
    """One stage's share of the whole, in per cent."""
    return lambda done, total: progress(start + (end - start) * done // max(total, 1), 100)
