"""What the command and the page share when they load articles."""

from collections.abc import Sequence
from dataclasses import dataclass

from turns.adapters.articles.passages import Article
from turns.pipeline.article_loads import running_load
from turns.store.articles import active_version, articles_in


@dataclass(frozen=True)
class Changes:
    added: int
    changed: int
    removed: int


def active_articles(playbook: str) -> list[Article]:
    version = active_version(playbook)
    return articles_in(version.articles_id) if version else []


def latest_articles(playbook: str) -> list[Article]:
    """What an upload adds to. It must not undo one that is still loading."""
    load = running_load(playbook)
    return articles_in(load.articles_id) if load else active_articles(playbook)


def changes_from_active(playbook: str, articles: Sequence[Article]) -> Changes:
    before = {article.id: article.version for article in active_articles(playbook)}
    after = {article.id: article.version for article in articles}
    changed = sum(before[name] != after[name] for name in before.keys() & after.keys())
    return Changes(len(after.keys() - before.keys()), changed, len(before.keys() - after.keys()))
