import lxml.html
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from studies.jobs import run_waiting
from studies.models import Article, ArticleRevision, Click, Collection, Feed
from studies.newsroom.importing.articles import import_file
from tests.support.publisher import photo
from tests.support.studies import cohort_with, make_study, reading
from tests.support.visitor import joined


def editor(client, base, article):
    """Opens the article's form, and returns a function that sends it with changes."""
    url = f"{base}articles/{article}/"
    fields = dict(lxml.html.fromstring(client.get(url).text).forms[0].form_values())
    return lambda **changes: client.post(url, fields | changes, follow=True)


def test_articles_are_searched_and_filtered(client, base):
    Article.objects.filter(key="a2").update(state="hidden")
    found = client.get(base, {"q": "COMET body", "category": "Sport"}).context["articles"]
    assert [article.key for article in found] == ["a58", "a30", "a2"]
    assert [article.key for article in client.get(base, {"show": "hidden"}).context["articles"]] == ["a2"]


def test_the_list_costs_a_fixed_number_of_queries(client, base, django_assert_max_num_queries):
    with django_assert_max_num_queries(9):
        assert len(client.get(base).context["articles"]) == 50


def test_an_edit_keeps_the_old_text_and_reaches_a_running_study(client, base, tmp_path):
    cohort = cohort_with(reading())
    visitor = joined()
    old = Article.objects.get(pk=visitor.cards[0])
    editor(client, base, old.pk)(title="Walrus <i>sighted</i>", picture=SimpleUploadedFile("w.jpg", photo()))
    revision = old.revisions.get()
    assert (revision.title, revision.changed, revision.editor) == (old.title, "title|picture", "owner")
    assert "Walrus <i>sighted</i>" in visitor.get().text
    assert "walrus" in Article.objects.get(pk=old.pk).keywords
    assert cohort.study.audit_log.filter(action="changed articles").exists()


def test_an_import_does_not_undo_an_edit(client, base, tmp_path):
    article = Article.objects.get(key="a1")
    editor(client, base, article.pk)(title="Ours")
    (tmp_path / "a.csv").write_text(f"id,title,summary\na1,Theirs,{article.summary}\n")
    assert import_file(tmp_path / "a.csv", "news").kept == ["Ours"]


def test_saving_without_a_change_changes_nothing(client, base):
    assert "Nothing had changed" in editor(client, base, Article.objects.first().pk)().text


def test_an_edit_does_not_overwrite_one_made_meanwhile(client, base):
    article = Article.objects.first()
    first, second = editor(client, base, article.pk), editor(client, base, article.pk)
    first(title="First")
    assert "was changed while you were editing" in second(summary="Second").text
    assert Article.objects.values_list("title", "summary").get(pk=article.pk) == ("First", article.summary)


def test_a_retracted_article_is_gone_but_its_events_stay(client, base):
    cohort_with(reading())
    visitor = joined()
    article, link = Article.objects.get(pk=visitor.cards[0]), visitor.links[0]
    visitor.open()
    editor(client, base, article.pk)(state="retracted")
    client.post(f"{base}change/", {"action": "show", "all": "on"})
    assert article.title not in visitor.get(link).text
    assert Click.objects.filter(article=article).exists()


def test_all_that_match_can_be_hidden_and_are_then_not_recommended(client, base):
    cohort_with(reading())
    joined()
    for category in ("Sport", "Science", "Culture"):
        client.post(f"{base}change/?category={category}", {"action": "hide", "all": "on"})
    assert set(Article.objects.filter(pk__in=joined().cards).values_list("category", flat=True)) == {"Politics"}


def test_what_a_study_uses_cannot_be_deleted(client, base, outsider):
    cohort_with(reading(), owner=outsider, slug="their-secret")
    page = client.post(f"{base}change/", {"action": "delete", "all": "on"}, follow=True).text
    page += client.post(f"{base}settings/", {"delete": "", "name": "news"}).text
    assert Article.objects.count() == 60
    assert page.count("cannot be deleted") >= 2
    assert "their-secret" not in page


def test_a_collection_is_deleted_once_no_draft_names_it(client, base):
    study = make_study()
    client.post(f"{base}settings/", {"delete": "", "name": "news"})
    assert Collection.objects.exists()
    study.delete()
    client.post(f"{base}settings/", {"delete": "", "name": "news"})
    assert not Collection.objects.exists()


def test_a_new_language_recounts_keywords_but_not_under_a_live_study(client, base, owner):
    client.post(f"{base}settings/", {"language": "de", "owner": owner.pk})
    run_waiting()
    assert "the" in Article.objects.first().keywords and Collection.objects.get().language == "de"
    cohort_with(reading())
    assert "cannot change while" in client.post(f"{base}settings/", {"language": "en", "owner": owner.pk}).text


@pytest.mark.parametrize(
    ("path", "readable"),
    [("", True), ("articles/{article}/", True), ("feeds/", True), ("clicks/", True), ("download/", True)]
    + [(path, False) for path in ("import/", "settings/", "feeds/{feed}/", "change/", "pictures/")],
)
def test_other_researchers_read_but_cannot_change(client, base, collection, outsider, path, readable):
    feed = Feed.objects.create(collection=collection, url="https://example.org/rss?key=s3cret", paused=True)
    url = base + path.format(article=Article.objects.first().pk, feed=feed.pk)
    client.force_login(outsider)
    response = client.get(url)
    assert (response.status_code == 200) == readable
    assert b"s3cret" not in response.getvalue()
    assert client.post(url, {"action": "hide", "all": "on"}).status_code in (403, 405)
    client.logout()
    assert client.get(url).status_code == 302


def test_hiding_many_articles_takes_no_more_queries_than_hiding_one(client, base, collection):
    first, *others = collection.articles.values_list("id", flat=True)

    def queries_to_hide(ids):
        with CaptureQueriesContext(connection) as queries:
            client.post(f"{base}change/", {"action": "hide", "article": ids})
        return len(queries)

    assert queries_to_hide([first]) >= queries_to_hide([first, *others])
    assert set(collection.articles.values_list("state", flat=True)) == {"hidden"}
    revisions = ArticleRevision.objects.values_list("article", "state", "changed")
    assert sorted(revisions) == [(pk, "visible", "state") for pk in sorted([first, *others])]
