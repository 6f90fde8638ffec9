from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from studies.exports.repeating import exported_pictures, exported_protocol, is_export, write_exported_articles
from studies.exports.snapshot import ExportError
from studies.lifecycle.drafting import create_study, save_design
from studies.management.starting import add_starting_arguments, check_and_open, owner_named
from studies.models import Collection, Study
from studies.models.library import StudyPicture
from studies.newsroom.errors import NewsroomError
from studies.newsroom.importing.articles import import_source
from studies.newsroom.importing.pictures import restore_picture
from studies.newsroom.options import Options
from studies.protocol import Protocol, ProtocolError, validate
from studies.protocol.amendments import changes
from studies.protocol.files import MAX_BYTES, load_amendment, read_protocol


class Command(BaseCommand):
    help = "Create a study from a YAML protocol or an export, or update the one with the protocol's slug."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a protocol, or an export's zip or folder")
        parser.add_argument("--slug", help="give the study this link name")
        parser.add_argument("--collection", metavar="NAME", help="take its articles from this collection")
        add_starting_arguments(parser)

    def handle(self, *args: Any, **given: Any) -> None:
        path, from_export = given["file"], is_export(given["file"])
        renamed = {name: given[name] for name in ("slug", "collection") if given[name]}
        try:
            if from_export:
                study = self._repeat(path, validate(exported_protocol(path).as_json() | renamed), given["owner"])
            else:
                study = self._store(_protocol_in(path, renamed), given["owner"])
        except OSError as error:
            raise CommandError(f"{path}: {error.strerror}") from None
        except (ProtocolError, ExportError, NewsroomError, BadZipFile) as error:
            raise CommandError(f"{path} was not loaded:\n{error}") from None
        for line in check_and_open(study, opening=given["open"]):
            self.stdout.write(line)

    def _repeat(self, export: Path, protocol: Protocol, owner_name: str | None) -> Study:
        """Always a new study: an export has no completion codes, and would blank those of the one it came from."""
        if Study.objects.filter(slug=protocol.slug).exists():
            raise ProtocolError(f"“{protocol.slug}” exists already; name the new study with --slug")
        owner, pictures = owner_named(owner_name), []
        for name, data in exported_pictures(export, protocol):
            restore_picture(name, data)
            pictures.append(name)
        if Collection.objects.filter(name=protocol.collection).exists():
            self.stdout.write(
                f"It uses the collection “{protocol.collection}” that is here, not the export's articles."
            )
        else:
            self._import_articles(export, protocol, owner)
        study = create_study(protocol, owner)
        StudyPicture.objects.bulk_create(StudyPicture(study=study, name=name, file=name) for name in pictures)
        self.stdout.write(
            f"Created “{study.slug}”. An export has no articles' pictures, click logs or completion codes."
        )
        return study

    def _import_articles(self, export: Path, protocol: Protocol, owner: User | None) -> None:
        with TemporaryDirectory() as folder:
            articles = Path(folder, "articles.jsonl")
            if not write_exported_articles(export, articles, protocol.language):
                self.stdout.write(f"The export has no article texts. Import some as “{protocol.collection}”.")
                return
            report = import_source(str(articles), protocol.collection, Options(pictures=False, find_places=False))
        Collection.objects.filter(pk=report.collection.pk).update(owner=owner)
        self.stdout.write(str(report))

    def _store(self, protocol: Protocol, owner_name: str | None) -> Study:
        study, owner = Study.objects.filter(slug=protocol.slug).first(), owner_named(owner_name)
        if study is None:
            study = create_study(protocol, owner)
            self.stdout.write(f"Created “{study.slug}”.")
            return study
        if owner and owner != study.owner:
            raise ProtocolError(f"“{study.slug}” exists and is not {owner}'s; change the slug, or leave out --owner")
        changed = ", ".join(changes(study.protocol, protocol))
        save_design(study, protocol, study.revision, None, timezone.now())
        verb = "Updated" if study.state == "draft" else "Amended"
        self.stdout.write(f"{verb} “{study.slug}”: {changed}." if changed else f"“{study.slug}” is unchanged.")
        return study


def _protocol_in(path: Path, renamed: dict[str, str]) -> Protocol:
    with path.open("rb") as file:
        source = file.read(MAX_BYTES + 1)
    data = read_protocol(source) | renamed
    study = Study.objects.filter(slug=str(data.get("slug"))).first()
    if study and study.state != "draft":
        return load_amendment(source, study.protocol, **renamed)
    return validate(data)
