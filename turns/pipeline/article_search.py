"""Search a playbook's active help articles. Each process builds an index once for a version."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from turns.adapters.articles.index import Index
from turns.adapters.articles.search import best_passages, search
from turns.adapters.memory import release_free_memory
from turns.core.contracts.articles import ArticlePassage, ArticleQuery, ArticleSearch
from turns.core.contracts.encoder import Encoder
from turns.store import articles, locks
from turns.store.models import HelpCentreVersion

MAX_CANDIDATES = 5

# Given the search without a model and the best passages, returns the search as a model decides it.
Chooser = Callable[[ArticleSearch, tuple[ArticlePassage, ...], float], ArticleSearch]

# By playbook, and whether staff articles are in it: what it was built from, and the index.
_indexes: dict[tuple[str, bool], tuple[object, Index]] = {}
_building = threading.Lock()


class Articles(Protocol):
    def search(self, playbook: str, query: ArticleQuery, seconds: float) -> ArticleSearch | None:
        """Among the articles for customers. None if the playbook has no articles."""


@dataclass(frozen=True)
class StoredArticles:
    encoder: Encoder | None = None
    choose: Chooser | None = None

    def search(self, playbook: str, query: ArticleQuery, seconds: float) -> ArticleSearch | None:
        version = articles.active_version(playbook)
        if version is None or not (index := index_of(version, self.encoder)).articles:
            return None
        found = search(index, query)
        if self.choose is None or query.article:
            return found
        locks.release_connection()
        candidates = best_passages(index, query, MAX_CANDIDATES)
        return self.choose(found, candidates, seconds) if candidates else found


def index_of(version: HelpCentreVersion, encoder: Encoder | None, *, for_staff: bool = False) -> Index:
    """The customers' index is built without staff articles, so no search of it can return one."""
    encoder = encoder if encoder and encoder.name == version.encoder else None
    key, source = (version.playbook, for_staff), (version.articles_id, encoder)
    if (kept := _indexes.get(key)) and kept[0] == source:
        return kept[1]
    # Read before the lock, so that no thread holds it while it waits for a connection.
    own = [a for a in articles.articles_in(version.articles_id) if for_staff or a.audience == "customers"]
    vectors = articles.vectors_of(own, encoder) if encoder else None
    with _building:
        if not (kept := _indexes.get(key)) or kept[0] != source:
            kept = _indexes[key] = source, Index(own, vectors, encoder)
            release_free_memory()
        return kept[1]
