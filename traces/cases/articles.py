"""What a search of the help articles finds in a case. A case needs no loaded articles."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from turns.core.contracts.articles import (
    MAX_OFFERED,
    ArticlePassage,
    ArticleQuery,
    ArticleSearch,
    SearchVerdict,
)
from turns.core.playbook.fields import Section, Text


class StatedPassage(Section):
    article: Text
    title: Text
    text: str = ""


class StatedSearch(Section):
    """With neither key, nothing is found."""

    quote: StatedPassage | None = None
    also: tuple[StatedPassage, ...] = ()  # quoted after it
    offer: Annotated[tuple[StatedPassage, ...], Field(max_length=MAX_OFFERED)] = ()

    @model_validator(mode="after")
    def _is_one_outcome(self) -> Self:
        if (self.quote or self.also) and (
            self.offer or not all(p and p.text.strip() for p in (self.quote, *self.also))
        ):
            raise ValueError("write either a `quote` with its `text`, or an `offer`")
        return self

    def search(self, playbook: str, query: ArticleQuery, seconds: float) -> ArticleSearch:
        verdict: SearchVerdict = "quote" if self.quote else "offer" if self.offer else "nothing"
        stated = (self.quote, *self.also) if self.quote else self.offer
        passages = tuple(ArticlePassage(**each.model_dump(), version="", spans=()) for each in stated)
        return ArticleSearch(query=query, verdict=verdict, passages=passages, method="case")


def search_to_case(found: ArticleSearch) -> dict[str, Any]:
    if found.verdict == "quote":
        first, *others = (each.model_dump(include={"article", "title", "text"}) for each in found.passages)
        return {"quote": first} | ({"also": others} if others else {})
    return {"offer": [each.model_dump(include={"article", "title"}) for each in found.found]}
