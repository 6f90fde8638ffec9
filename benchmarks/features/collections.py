"""Getting articles and clicks in, and looking after them."""

from xml.sax.saxutils import escape

from django.core.files.uploadedfile import SimpleUploadedFile

from benchmarks.article_files import write_articles, write_clicks
from benchmarks.features.sweep import FILES, Sweep
from benchmarks.harness import time_command
from benchmarks.publisher import local_publisher
from studies.models import Collection
from tests.support.publisher import Publisher, item, photo, rss

ARTICLES, CLICKS, FEED_ITEMS = 2_000, 10_000, 50
COLLECTION_PAGES = ". ?q=earthquake ?page=20 ?show=no-picture clicks/ feeds/ download/"


def stocked_collection(sweep: Sweep) -> Collection:
    """Named `news`, with a log of clicks."""
    articles = write_articles(FILES / "news.csv", sweep.articles, ARTICLES * sweep.scale)
    clicks = write_clicks(FILES / "clicks.csv", ARTICLES * sweep.scale, CLICKS * sweep.scale)
    time_command("import_articles", articles, "--collection", "news")
    time_command("import_clicks", clicks, "--collection", "news")
    return Collection.objects.get(name="news")


def imports(sweep: Sweep) -> None:
    for suffix in ("csv", "xlsx", "jsonl"):
        write_articles(FILES / f"news.{suffix}", sweep.articles, ARTICLES * sweep.scale)
        sweep.command(f"import_articles news.{suffix} --collection {suffix}")
    write_clicks(FILES / "clicks.csv", ARTICLES * sweep.scale, CLICKS * sweep.scale)
    sweep.command("import_clicks clicks.csv --collection csv")
    sweep.command("export_articles csv --out exported.jsonl")
    sweep.submit("a new collection", "/console/collections/", name="uploaded", language="en")
    base = sweep.redirect.removesuffix("import/")
    for name in ("import a file", "import it again"):
        sweep.submit(f"{name}: upload", f"{base}import/", file=_upload("news.csv"))
        sweep.submit(name, sweep.redirect, **{"import": "yes"})
    sweep.page("a job's progress", sweep.redirect)
    sweep.submit("import clicks: upload", f"{base}clicks/", file=_upload("clicks.csv"))
    sweep.submit("import clicks", sweep.redirect, **{"import": "yes"})
    sweep.post("remove the clicks", f"{base}clicks/", {"remove": "yes"})


def _upload(name: str) -> SimpleUploadedFile:
    return SimpleUploadedFile(name, (FILES / name).read_bytes())


def curation(sweep: Sweep) -> None:
    collection = stocked_collection(sweep)
    base, ids = f"/console/collections/{collection.pk}/", list(collection.articles.values_list("id", flat=True))
    sweep.pages(base, COLLECTION_PAGES)
    picture = SimpleUploadedFile("photo.jpg", photo(3000, 2000))
    sweep.submit("edit an article, with a photo", f"{base}articles/{ids[0]}/", title="Another", picture=picture)
    for action in ("hide", "show", "move", "delete"):
        ticked = {"action": action, "new_category": "Elsewhere", "confirmed": "", "article": ids[: len(ids) // 10]}
        sweep.post(f"{action} a tenth of the articles", f"{base}change/", ticked)
    sweep.submit("change the language", f"{base}settings/", language="de")
    sweep.post("delete the collection", f"{base}settings/", {"delete": "yes", "name": "news"})


def feeds(sweep: Sweep) -> None:
    base, count = f"/console/collections/{stocked_collection(sweep).pk}/", FEED_ITEMS * sweep.scale
    with local_publisher() as publisher:
        items = [_item(sweep, publisher, number) for number in range(3 * count)]
        address = publisher.serve("/feed", rss(*items[:count]), ETag="first")
        sweep.post("subscribe", f"{base}feeds/", {"url": address, "minutes": 60})
        feed = f"{base}feeds/{Collection.objects.get().feeds.get().pk}/"
        sweep.post("refresh, not modified", feed, {"action": "refresh"})
        publisher.serve("/feed", rss(*items[count // 10 :][:count]))
        sweep.post("refresh, a tenth new", feed, {"action": "refresh"})
        sweep.submit("edit a feed", feed, full_text="on", pictures="on")
        publisher.serve("/feed", rss(*items[2 * count :]))
        sweep.post("refresh, all new, with full texts and pictures", feed, {"action": "refresh"})
        sweep.post("retry the pictures", f"{base}pictures/")
        sweep.post("import from an address", f"{base}import/", {"address": address})
        for action in ("pause", "resume", "remove"):
            sweep.post(f"{action} a feed", feed, {"action": action})


def _item(sweep: Sweep, publisher: Publisher, number: int) -> str:
    article = sweep.articles[number % len(sweep.articles)]
    text = "".join(f"<p>{escape(part)}</p>" for part in article["body"].split("\n\n"))
    page = publisher.serve(f"/{number}", f"<html><body><nav>Menu</nav><article>{text}</article></body></html>")
    picture = publisher.serve(f"/{number}.jpg", photo(1200, 800, f"#{number:06x}"))
    extra = f'<link>{page}</link><media:content url="{picture}" medium="image"/>'
    return item(number, extra, escape(article["title"]))
