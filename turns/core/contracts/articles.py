"""A search of the help articles, and what it found."""

from collections.abc import Iterable
from typing import Literal
from urllib.parse import quote

from turns.core.contracts.base import Record, Span
from turns.core.contracts.model_calls import ModelCall
from turns.core.reasons.field import ReasonText

MAX_OFFERED = 3

SearchVerdict = Literal["quote", "offer", "nothing"]


class ArticleSource(Record):
    """An article as a channel cites it."""

    article: str
    title: str
    url: str | None = None


class ArticlePassage(ArticleSource):
    version: str  # of the article
    spans: tuple[Span, ...]  # in that version's text
    text: str
    score: float = 0

    @property
    def source(self) -> ArticleSource:
        return ArticleSource(article=self.article, title=self.title, url=self.url)


class ArticleQuery(Record):
    text: str
    questions: tuple[str, ...] = ()  # those in the text, if it has several that each stand alone
    context: tuple[str, ...] = ()  # what the conversation has established, newest first
    article: str | None = None  # the one whose title the customer chose
    least_chance: float = 0  # of being right, for a passage to be quoted


class ArticleSearch(Record):
    query: ArticleQuery
    verdict: SearchVerdict
    passages: tuple[ArticlePassage, ...] = ()  # those to quote or to offer, or the nearest miss
    method: Literal["words", "encoder", "model", "case"] = "words"
    calls: tuple[ModelCall, ...] = ()
    fallback: ReasonText | None = None  # why a model was wanted and not used

    @property
    def found(self) -> tuple[ArticlePassage, ...]:
        return () if self.verdict == "nothing" else self.passages


def with_links(text: str, sources: Iterable[ArticleSource]) -> str:
    """For a channel that has only text. Brackets are escaped, or they would end a link or start markup."""
    links = [quote(source.url, safe="%/:?#@&=+,;$!") for source in sources if source.url]
    return "\n\n".join((text, *dict.fromkeys(links)))


def titles_to_offer(passages: Iterable[ArticlePassage]) -> tuple[ArticlePassage, ...]:
    """The first few whose titles differ, since two choices with one label could not be told apart."""
    by_title: dict[str, ArticlePassage] = {}
    for passage in passages:
        by_title.setdefault(passage.title, passage)
    return tuple(by_title.values())[:MAX_OFFERED]
