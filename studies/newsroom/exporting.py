"""A collection as JSON Lines that the importer reads back unchanged."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings

from studies.models import Collection
from studies.models.newsroom import CONTENT, DRAWN
from studies.scratch import whole_file


def article_lines(collection: Collection, picture_folder: str = "") -> Iterator[str]:
    """Pictures are named by a path in `picture_folder` if there is one, and otherwise by their addresses."""
    articles = collection.articles.order_by("id").values("key", *CONTENT, "picture", "picture_url", "state")
    for article in articles.iterator():
        record = {"id": article["key"]} | {name: article[name] for name in CONTENT}
        is_file = article["picture"] and not article["picture"].startswith(DRAWN)
        picture = f"{picture_folder}/{article['picture']}" if picture_folder and is_file else article["picture_url"]
        published = record.pop("published_day") or article["published"]
        own_columns = record.pop("columns")
        record |= {
            "published": published and published.isoformat(),
            "picture": picture,
            "language": collection.language,
            "visibility": article["state"],
            "verbatim": True,
            "columns": own_columns,
        }
        yield json.dumps(record, ensure_ascii=False) + "\n"


def export_articles(collection: Collection, path: Path) -> int:
    """Writes the file, and any pictures into a folder beside it. Returns the number of articles."""
    folder = path.with_name(f"{path.stem}-pictures")
    count = 0
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as out:
        for line in article_lines(collection, folder.name):
            out.write(line)
            count += 1
    with_files = collection.articles.exclude(picture="").exclude(picture__startswith=DRAWN)
    for name in with_files.values_list("picture", flat=True).distinct():
        folder.mkdir(exist_ok=True)
        shutil.copyfile(Path(settings.PICTURES_DIR) / name, folder / name)
    return count
