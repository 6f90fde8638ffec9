"""What a backup holds, and writing and unpacking one."""

import os
import zipfile
import zlib
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

from newsexplain.backups.databases import copy_to_file, working_on
from studies import erasure_log
from studies.models import Article, Cohort, Participant, Study
from studies.models.reminders import Subscription
from studies.participation.traces.clearing import clear_traces
from studies.scratch import scratch_folder

MARK = b"NewsExplain backup"
DATABASE = "db.sqlite3"
# The rest of a home is made again when needed: static files, exports, uploads on their way in, and locks.
FILES = ("secret-key", "demo-password", "pictures")


def write_backup(out: Path) -> str:
    """Returns what is in it. The file appears only once it is whole, readable by its owner alone."""
    if out.exists() and not is_backup(out):
        raise CommandError(f"{out} exists and is not a backup; choose another name")
    if not out.parent.is_dir():
        raise CommandError(f"there is no folder {out.parent}")
    with scratch_folder(out.parent, ".backup-") as scratch:
        database, draft = Path(scratch, DATABASE), Path(scratch, "backup.zip")
        copy_to_file(database)
        with working_on(database):
            Subscription.objects.all().delete()  # an address must go for good when its owner unsubscribes
            clear_traces()
            summary = contents()
        draft.touch(mode=0o600)
        with draft.open("r+b") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                archive.comment = MARK
                archive.write(database, DATABASE)
                # After the database, so that every picture that it names is already there.
                for name in (*FILES, erasure_log.FILE_NAME):
                    for path in filter(Path.is_file, (settings.HOME / name, *(settings.HOME / name).rglob("*"))):
                        archive.write(path, path.relative_to(settings.HOME))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(out)
    return summary


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == MARK and DATABASE in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def unpack(backup: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(backup) as archive:
            archive.extractall(folder)  # checks each file's CRC, and lets no name lead out of the folder
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise CommandError(f"{backup} is damaged ({error})") from None
    for path in folder.rglob("*"):
        path.chmod(0o700 if path.is_dir() else 0o600)
        if path.is_file():
            with path.open("r+b") as file:
                os.fsync(file.fileno())


def contents() -> str:
    people = Participant.objects.filter(cohort__kind__in=(Cohort.Kind.REAL, Cohort.Kind.PILOT))
    return (
        f"studies: {Study.objects.count():,}, participants: {people.count():,}, articles: {Article.objects.count():,}"
    )
