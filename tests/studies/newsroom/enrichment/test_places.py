import pytest

from studies.newsroom.enrichment.places import PlaceFinder


@pytest.mark.parametrize(
    ("title", "text", "places"),
    [
        ("Floods hit New Mexico", "", {"United States", "New Mexico"}),
        ("U.K. votes", "", {"United Kingdom"}),
        ("Kenyan runner wins", "The Kenyan led throughout.", {"Kenya"}),
        ("Washington Post is sold", "They ate turkey by the Indian Ocean.", set()),
        ("Chile mourns", f"{'Words. ' * 100} A man from Peru watched.", {"Chile"}),
    ],
)
def test_places_that_the_story_is_about_are_found(title, text, places):
    assert set(PlaceFinder("en").find(title, text)) == places


def test_places_are_named_in_the_collections_language():
    assert set(PlaceFinder("de").find("Sturm in Bayern und Frankreich", "")) == {"Deutschland", "Bayern", "Frankreich"}


def test_the_collections_own_places_and_spellings_are_used():
    finder = PlaceFinder("en", ["Pellhaven", "USA", "Tucson, Arizona"])
    assert set(finder.find("Pellhaven twins with Tucson", "")) == {"Pellhaven", "Tucson, Arizona", "USA"}
