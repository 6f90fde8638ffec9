"""The language that a source states, or else the one that its words suggest."""

import re
from collections import Counter

import pycountry
import stopwordsiso

FEWEST_WORDS = 40
LEAST_SHARE = 0.2


def language_code(text: str) -> str:
    """The two-letter code in "de", "de-AT" or "German", or nothing."""
    name = text.strip().replace("_", "-").partition("-")[0]
    found = pycountry.languages.get(alpha_2=name) or pycountry.languages.get(name=name)
    return str(getattr(found, "alpha_2", ""))


def guess_language(text: str) -> str:
    """The one whose stop words make up most of the text, or nothing if there is too little to go by."""
    words = Counter(re.findall(r"[^\W\d_]{2,}", text.lower()))
    if len(words) < FEWEST_WORDS:
        return ""
    hits, language = max(
        (sum(words[word] for word in stopwordsiso.stopwords(code) & words.keys()), str(code))
        for code in stopwordsiso.langs()
    )
    return language if hits >= LEAST_SHARE * words.total() else ""
