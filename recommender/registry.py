"""Rankers and explainers by name, built in or installed as plug-ins. A class is imported when first asked for."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name

from recommender.explanations.base import Explainer
from recommender.graph import Graph
from recommender.rankers.base import Ranker
from recommender.records import ReasonKind

RANKERS = {
    "trending": "recommender.rankers.trending:Trending",
    "item": "recommender.rankers.xpathsim:ItemBased",
    "user": "recommender.rankers.xpathsim:UserBased",
    "session": "recommender.rankers.xpathsim:SessionBased",
    "user-knn": "recommender.rankers.knn:UserKNN",
    "session-knn": "recommender.rankers.knn:SessionKNN",
    "stan": "recommender.rankers.stan:STAN",
    "sequential-rules": "recommender.rankers.sequential_rules:SequentialRules",
    "cat-tpm": "recommender.rankers.cat_tpm:CatTPM",
    "rwr": "recommender.rankers.rwr:RandomWalk",
    "pathcount": "recommender.rankers.pathsim:PathCount",
    "pathsim": "recommender.rankers.pathsim:PathSim",
    "simrank": "recommender.rankers.simrank:SimRank",
    "keywords": "recommender.rankers.keywords:Keywords",
    "blend": "recommender.rankers.blend:Blend",
    "newest": "recommender.rankers.baselines:Newest",
    "popular": "recommender.rankers.baselines:Popular",
    "random": "recommender.rankers.baselines:Random",
    "gru4rec": "recommender.rankers.gru4rec:GRU4Rec",
}
EXPLAINERS = {
    "own": "recommender.explanations.styles:Own",
    "hybrid": "recommender.explanations.styles:Hybrid",
    "user": "recommender.explanations.styles:UserStyle",
    "item": "recommender.explanations.styles:ItemStyle",
    "session": "recommender.explanations.styles:SessionStyle",
    "category": "recommender.explanations.styles:CategoryStyle",
    "location": "recommender.explanations.styles:LocationStyle",
    "content": "recommender.explanations.explore:Content",
    "collaborative": "recommender.explanations.explore:Collaborative",
    "explore": "recommender.explanations.explore:Explore",
}


@dataclass(frozen=True)
class Info:
    label: str
    additive: bool
    paths: tuple[str, ...]
    offline_only: bool
    most_articles: int | None = None
    most_clicks: int | None = None
    reason_kinds: tuple[ReasonKind, ...] = ()
    personal: bool = True
    after_the_fact: bool = False
    """Of an explainer: whether it can cite evidence that played no part in the ranking."""


class Registry(Mapping[str, Info]):
    """A class that cannot be loaded is left out, and gives its reason when it is asked for by name."""

    def __init__(self, noun: str, base: type[Ranker] | type[Explainer], built_in: Mapping[str, str]) -> None:
        self._noun, self._base = noun, base
        # A plug-in never replaces a built-in method: a study's protocol must keep its meaning.
        plug_ins = entry_points(group=f"newsexplain.{noun}s")
        self._targets = {**built_in, **{each.name: each.value for each in plug_ins if each.name not in built_in}}
        self._loaded: dict[str, type | str] = {}

    def _class_or_fault(self, name: str) -> type | str:
        if name not in self._loaded:
            try:
                found = resolve_name(self._targets[name])
                if not (isinstance(found, type) and issubclass(found, self._base)):
                    raise TypeError(f"it must subclass recommender.{self._base.__name__}")
                self._loaded[name] = found
            except Exception as error:
                self._loaded[name] = f"The {self._noun} {name!r} ({self._targets[name]}) cannot be used: {error}"
                logging.getLogger(__name__).warning(self._loaded[name])
        return self._loaded[name]

    def load(self, name: str) -> type:
        if name not in self._targets:
            raise ValueError(f"There is no {self._noun} {name!r}. Choose from: {', '.join(self)}.")
        if isinstance(found := self._class_or_fault(name), str):
            raise ValueError(found)
        return found

    def __getitem__(self, name: str) -> Info:
        if name not in self:
            raise KeyError(name)
        kind: type[Ranker] | type[Explainer] = self.load(name)
        shared = Info(kind.label or name, kind.additive, kind.paths, False, reason_kinds=kind.reason_kinds)
        if issubclass(kind, Explainer):
            return replace(shared, after_the_fact=kind.after_the_fact)
        return replace(
            shared,
            personal=kind.personal,
            offline_only=kind.offline_only,
            most_articles=kind.most_articles,
            most_clicks=kind.most_clicks,
        )

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._targets and not isinstance(self._class_or_fault(name), str)

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._targets if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


@cache
def rankers() -> Registry:
    """What is known of each ranker, by name."""
    return Registry("ranker", Ranker, RANKERS)


@cache
def explainers() -> Registry:
    """What is known of each explainer, by name."""
    return Registry("explainer", Explainer, EXPLAINERS)


def after_the_fact(ranker: str, explainer: str) -> bool:
    """Whether this explainer cites, on this ranker's list, evidence that need not be why an article is there."""
    passes_reasons_on = explainers()[explainer].additive and rankers()[ranker].additive
    return explainers()[explainer].after_the_fact and not passes_reasons_on


def ranker_class(name: str) -> type[Ranker]:
    return rankers().load(name)


def chosen_paths(name: str, offered: tuple[str, ...], paths: Iterable[str] | None) -> tuple[str, ...]:
    """The chosen paths in their standard order; all that are offered if there is no choice."""
    if paths is None:
        return offered
    if isinstance(paths, str):
        raise ValueError(f"paths must be a list, such as [{paths!r}].")
    chosen = list(paths)
    if offered and not chosen:
        raise ValueError(f"Choose at least one path for {name!r}, from: {', '.join(offered)}.")
    for path in chosen:
        if path not in offered:
            raise ValueError(f"{name!r} has no path {path!r}. Its paths: {', '.join(offered) or 'none'}.")
    return tuple(path for path in offered if path in chosen)


def make_explainer(
    name: str, graph: Graph, paths: Iterable[str] | None = None, content_share: float | None = None
) -> Explainer:
    """An explainer for any ranker's lists on this graph.

    Args:
        name: One of `explainers()`.
        graph: The graph that the lists come from.
        paths: The meta paths to cite, of those that the explainer offers. By default, its usual ones.
        content_share: For `explore`, a fixed share of content explanations. By default it follows the reader's clicks.
    """
    kind: type[Explainer] = explainers().load(name)
    if content_share is not None and not 0 <= content_share <= 1:
        raise ValueError(f"content_share must be between 0 and 1, not {content_share!r}.")
    return kind(graph, chosen_paths(name, kind.paths, paths) if paths else None, content_share)
