"""Decide from the ranking whether to quote a passage, offer titles, or find nothing."""

from dataclasses import dataclass

from rapidfuzz import fuzz

from turns.adapters.articles.index import Hit, Index
from turns.core.contracts.articles import (
    ArticlePassage,
    ArticleQuery,
    ArticleSearch,
    SearchVerdict,
    titles_to_offer,
)

_MAX_LEAD = 3.0
_MAX_RIVALS = 10
_NEAR_IDENTICAL = 80
_NEAR_TIE = 2.0
_OFFERED_WITHIN = 5.0  # of the best score


@dataclass(frozen=True)
class Thresholds:
    """docs/benchmarks.md says on which questions these were chosen."""

    offer: float  # the least score
    quote: float  # the least score, with `lead_counts` times its lead over the next article
    lead_counts: float
    over_rivals: float  # the least lead over the articles of other sections, such as another product's


WITH_ENCODER = Thresholds(offer=7.5, quote=16.0, lead_counts=1.2, over_rivals=0.7)
WORDS_ALONE = Thresholds(offer=3.5, quote=15.0, lead_counts=2.5, over_rivals=2.0)


def search(index: Index, query: ArticleQuery) -> ArticleSearch:
    uses_encoder, hits = index.uses_encoder(query.text), ranked(index, query)
    limits = _thresholds(index, query)
    verdict: SearchVerdict = "nothing"
    passages = tuple(hit.passage for hit in hits[:1])
    if hits and (query.article or _is_sure(hits, limits)):
        verdict = "quote"
    elif hits and hits[0].score >= limits.offer:
        least = max(limits.offer, hits[0].score - _OFFERED_WITHIN)
        verdict = "offer"
        passages = titles_to_offer(hit.passage for hit in hits[:_MAX_RIVALS] if hit.score >= least)
    return ArticleSearch(
        query=query, verdict=verdict, passages=passages, method="encoder" if uses_encoder else "words"
    )


def best_passages(index: Index, query: ArticleQuery, limit: int) -> tuple[ArticlePassage, ...]:
    """For a model or a person to choose from."""
    least = _thresholds(index, query).offer / 2
    return tuple(hit.passage for hit in ranked(index, query)[:limit] if hit.score >= least)


def ranked(index: Index, query: ArticleQuery) -> list[Hit]:
    """The conversation only breaks a near tie: by the newest thing in it that favours one of those tied."""
    hits = index.rank(query.text, article=query.article)
    if query.article or _lead_over_rivals(hits) >= _NEAR_TIE:
        return hits
    # Articles that all fit badly tie too, and an earlier subject must not make one of them an answer.
    if hits[0].score < _thresholds(index, query).offer:
        return hits
    tied = {hit.article.id for hit in hits if hit.score > hits[0].score - 2 * _NEAR_TIE}
    for context in query.context:
        favoured = index.rank(query.text, context)
        if favoured[0].article.id in tied and _lead_over_rivals(favoured) > _lead_over_rivals(hits) + 0.5:
            return favoured
    return hits


def _thresholds(index: Index, query: ArticleQuery) -> Thresholds:
    return WITH_ENCODER if index.uses_encoder(query.text) else WORDS_ALONE


def _is_sure(hits: list[Hit], limits: Thresholds) -> bool:
    best = hits[0].score
    lead = min(_MAX_LEAD, best - hits[1].score) if hits[1:] else _MAX_LEAD
    return best + limits.lead_counts * lead >= limits.quote and _lead_over_rivals(hits) >= limits.over_rivals


def _lead_over_rivals(hits: list[Hit]) -> float:
    """Articles of one section tend to agree, so a tie between them matters less.

    Near-identical passages tend to differ in the very figure that was asked for, so a lead counts half.
    """
    leads = [_MAX_LEAD]
    for hit in hits[1:_MAX_RIVALS]:
        lead = hits[0].score - hit.score
        if _NEAR_IDENTICAL <= fuzz.ratio(hit.text, hits[0].text) < 100:
            leads.append(lead / 2)
        elif hit.section != hits[0].section or not hit.section:
            leads.append(lead)
    return min(leads)
