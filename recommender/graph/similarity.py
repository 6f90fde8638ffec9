"""How alike articles are: the cosine of their word stems, each weighted by its rarity in the collection (TF-IDF)."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from recommender import text
from recommender.graph.arrays import distinct_pairs, runs
from recommender.graph.keywords import Keywords, Vocabulary
from recommender.records import Floats, Indexes

Weighting = Literal["rarity", "counts"]
"""`counts` is the ExplORe paper's measure: the plain counts of each article's ten keywords."""

# Above these cosines, two articles, or two readers' articles, are called similar.
LEAST_COSINE = {"rarity": 0.08, "counts": 0.1}
TERM = np.dtype([("stem", np.int32), ("word", np.int32), ("count", np.float32)])


class Vectors:
    """The weighted terms of all articles, one article after another. A new article changes every weight."""

    def __init__(self, bags: Sequence[bytes], stem_count: int, weighting: Weighting) -> None:
        terms = np.frombuffer(b"".join(bags), dtype=TERM)
        self.stem_count, self.stems, self.words = stem_count, terms["stem"].copy(), terms["word"].copy()
        self.lengths = np.array([len(bag) // TERM.itemsize for bag in bags], dtype=np.intp)
        self.starts = self.lengths.cumsum() - self.lengths
        self._articles_with_stem = np.bincount(self.stems, minlength=stem_count)
        weights = terms["count"].astype(float)
        if weighting == "rarity":
            inverse_frequency = np.log((np.count_nonzero(self.lengths) + 1) / self._articles_with_stem[self.stems])
            weights = np.log1p(weights) * inverse_frequency
        self.norms = np.sqrt(np.bincount(self._article_of_term(), weights**2, len(bags)))
        self.weights: Floats = weights / self.norms.repeat(self.lengths)
        """By term. Those of one article make a unit vector."""

    def of(self, article: int) -> tuple[NDArray[np.int32], Floats]:
        """Its stems and their weights."""
        terms = slice(self.starts[article], self.starts[article] + self.lengths[article])
        return self.stems[terms], self.weights[terms]

    def terms_of(self, articles: Sequence[int] | Indexes) -> Indexes:
        return runs(self.starts.take(articles), self.lengths.take(articles))

    def profile(self, articles: Sequence[int]) -> Floats:
        """By stem: these articles' terms together, as a unit vector."""
        terms = self.terms_of(articles)
        weights = self.weights.take(terms) * self.norms.take(articles).repeat(self.lengths.take(articles))
        stems = self.stems.take(terms)
        total = np.bincount(stems, weights, self.stem_count).astype(float, copy=False)
        total[stems] /= np.sqrt(weights @ total.take(stems))
        return total

    def cosines(self, profile: Floats, articles: Sequence[int] | Indexes) -> Floats:
        """Of a profile with each of a few articles."""
        terms, owners = self.terms_of(articles), np.arange(len(articles)).repeat(self.lengths.take(articles))
        products = profile.take(self.stems.take(terms)) * self.weights.take(terms)
        return np.bincount(owners, products, len(articles)).astype(float, copy=False)

    def all_cosines(self, stems: NDArray[np.integer], stem_weights: Floats) -> Floats:
        """By article: its cosine with a unit vector. Only the postings of that vector's stems are read."""
        starts, articles, weights = self._postings
        lengths = self._articles_with_stem.take(stems)
        places = runs(starts.take(stems), lengths)
        products = weights.take(places) * stem_weights.repeat(lengths)
        return np.bincount(articles.take(places), products, len(self.lengths)).astype(float, copy=False)

    @cached_property
    def _postings(self) -> tuple[Indexes, Indexes, Floats]:
        """The inverted index: where each stem's postings start, and each posting's article and weight."""
        positions = np.arange(len(self.stems))
        _, by_stem = distinct_pairs(self.stems.astype(np.intp), positions)  # quicker than a stable argsort
        starts = self._articles_with_stem.cumsum() - self._articles_with_stem
        return starts, self._article_of_term().take(by_stem), self.weights.take(by_stem)

    def _article_of_term(self) -> Indexes:
        return np.arange(len(self.lengths)).repeat(self.lengths)


class Similarity:
    def __init__(self, language: str, weighting: Weighting, keywords: Keywords) -> None:
        if weighting not in LEAST_COSINE:
            raise ValueError(f"similarity must be 'rarity' or 'counts', not {weighting!r}.")
        self.least_for_articles = self.least_for_readers = LEAST_COSINE[weighting]
        self._language, self._weighting, self._keywords = language, weighting, keywords
        self._stems, self._words = Vocabulary(), Vocabulary()
        self._bags: list[bytes] = []
        self._uncounted: dict[int, str] = {}
        """Articles whose words are not needed yet, each with its text, or with none if its keywords stand in."""
        self._vectors: Vectors | None = None

    def assign(self, article: int, words: str | Mapping[str, float]) -> None:
        """From a text, or from words and their counts. Without either, the article's keywords stand in."""
        if article == len(self._bags):
            self._bags.append(b"")
            self._vectors = None
        if self._weighting == "counts" or not words:
            self._uncounted[article] = ""
        elif isinstance(words, str):
            self._uncounted[article] = words
        else:
            self._uncounted.pop(article, None)
            self._put(article, words)

    @property
    def vectors(self) -> Vectors:
        if self._uncounted:
            for article, content in self._uncounted.items():
                self._put(article, text.word_counts(content, self._language) if content else self._keywords.of(article))
            self._uncounted = {}
        if self._vectors is None:
            self._vectors = Vectors(self._bags, len(self._stems.words), self._weighting)
        return self._vectors

    def between(self, article: int, others: Sequence[int] | Indexes) -> Floats:
        """The article's cosine with each of the others."""
        vectors = self.vectors
        stems, weights = vectors.of(article)
        own = np.zeros(vectors.stem_count)
        own[stems] = weights
        return vectors.cosines(own, others)

    def similar_to(self, article: int) -> Floats:
        """By article: its cosine with this one."""
        return self.vectors.all_cosines(*self.vectors.of(article))

    def shared_words(self, article: int, other: int) -> tuple[str, ...]:
        """The words of both, spelled alike, that add most to their cosine."""
        ours, theirs = self._weights_by_word(article), self._weights_by_word(other)
        shared = sorted(ours.keys() & theirs.keys(), key=lambda word: (-ours[word] * theirs[word], word))
        return tuple(shared[: text.KEYWORDS_PER_ARTICLE])

    def _weights_by_word(self, article: int) -> Mapping[str, float]:
        if self._weighting == "counts":
            return self._keywords.of(article)
        terms, spelling = self.vectors.terms_of([article]), self._words.words
        words, weights = self.vectors.words.take(terms).tolist(), self.vectors.weights.take(terms).tolist()
        return {spelling[word]: weight for word, weight in zip(words, weights, strict=True)}

    def _put(self, article: int, words: Mapping[str, float]) -> None:
        """The vectors are slow to make for a large collection, so a change that leaves the words alone keeps them."""
        if (bag := self._bag(words)) != self._bags[article]:
            self._bags[article], self._vectors = bag, None

    def _bag(self, words: Mapping[str, float]) -> bytes:
        """In alphabetical order, so that sums round alike whichever articles came first."""
        stem_of = text.stemmer(self._language)
        terms: dict[int, tuple[int, int, float]] = {}
        for word, count in sorted(words.items()):
            if count > 0:
                stem = self._stems[stem_of(word)]
                _, spelling, earlier = terms.get(stem) or (stem, self._words[word], 0)
                terms[stem] = stem, spelling, earlier + count
        return np.array(list(terms.values()), dtype=TERM).tobytes()
