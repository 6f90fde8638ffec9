import unicodedata

from recommender.text import keywords


def test_forms_of_a_word_count_together_under_a_real_word():
    assert keywords("Ferries stop. The ferry’s crew and 12 ferries won't") == {"ferries": 3, "crew": 1}


def test_markup_addresses_and_numbers_are_no_keywords():
    text = '<p class="lede">Caf&eacute; 2024</p><script>tracker()</script> https://example.org/story'
    assert keywords(text) == {"café": 1}


def test_a_less_than_sign_is_not_markup():
    assert list(keywords("inflation < wages > rents")) == ["inflation", "wages", "rents"]


def test_words_that_carry_news_are_not_stop_words():
    assert list(keywords("The UK said research would help the world")) == ["uk", "research", "help", "world"]


def test_only_the_ten_commonest_are_kept_and_earlier_words_win_ties():
    words = [f"word{letter}x" for letter in "abcdefghijkl"]
    assert list(keywords(" ".join([*words, words[-1]]))) == [words[-1], *words[:9]]


def test_other_languages_and_scripts():
    assert keywords(unicodedata.normalize("NFD", "Die Brücke und die Brücken"), "de-AT") == {"brücke": 2}
    assert keywords("Fergen og fergene", "nb") == {"fergen": 2}
    assert keywords("भारत में चुनाव", "hi") == {"भारत": 1, "चुनाव": 1}
    assert keywords("the unknown tongue", "zz") == {"the": 1, "unknown": 1, "tongue": 1}


def test_everyday_words_are_no_keywords():
    assert keywords("Twenty people took the ferry on Monday, the first time in months") == {"ferry": 1}
    assert keywords("Zwanzig Menschen am Montag im Hafen", "de") == {"hafen": 1}
    assert keywords("Venti persone lunedì al porto", "it") == {"porto": 1}
