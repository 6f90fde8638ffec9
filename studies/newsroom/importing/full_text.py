"""An article's whole text, from its page, for sources that give only a teaser."""

from collections.abc import Sequence

from studies.newsroom.errors import NewsroomError
from studies.newsroom.importing.drafts import Draft
from studies.newsroom.markup import clean_body, printable, text_of
from studies.newsroom.sources import fetching
from studies.progress import Progress

MAX_PAGE_BYTES = 5 * 2**20


def page_text(url: str) -> str:
    import trafilatura

    page = fetching.fetch(url, MAX_PAGE_BYTES, seconds=20).data
    return clean_body(printable(trafilatura.extract(page, output_format="html", include_comments=False) or ""))


def add_full_text(drafts: Sequence[Draft], progress: Progress) -> list[str]:
    """Returns what went wrong. A page that fails, or has less text than the source gave, changes nothing."""
    linked = [draft for draft in drafts if "url" in draft.values]
    failures = []
    pages = fetching.each_fetched(page_text, [draft.values["url"] for draft in linked])
    for done, (draft, body) in enumerate(zip(linked, pages, strict=True)):
        progress(done, len(linked))
        if isinstance(body, NewsroomError):
            failures.append(f"“{draft.values['title']}”: {body}")
        elif len(text_of(body)) > len(text_of(draft.values.get("body", ""))):
            draft.values["body"] = body
        elif not body:
            failures.append(f"“{draft.values['title']}”: its page has no article text.")
    return failures
