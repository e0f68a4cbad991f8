"""Decide from the ranking whether to quote a passage, offer titles, or find nothing."""

import math

from rapidfuzz import fuzz

from turns.adapters.articles.index import Index
from turns.adapters.articles.question import Question
from turns.adapters.articles.ranking import Hit, rank
from turns.adapters.articles.terms import terms_of
from turns.core.contracts.articles import (
    ArticlePassage,
    ArticleQuery,
    ArticleSearch,
    SearchVerdict,
    titles_to_offer,
)

_OFFER = 0.2  # the least chance that one of the titles does
_WORTH_READING = 0.03  # the same, for a model or a person
_MAX_RIVALS = 10
_NEAR_IDENTICAL = 80
_TELLING_APART = ("words_in_article", "heading_pairs", "name_given", "favour")
# Leads are logs of how many times likelier the best article is than another.
_OVER_RIVALS = 0.5
_NEAR_TIE = 2.0
_OFFERED_WITHIN = 4.0


def search(index: Index, query: ArticleQuery) -> ArticleSearch:
    hits = ranked(index, query)
    verdict, shown = ("quote", hits[:1]) if query.article and hits else decide(hits, query.least_chance)
    if len(answers := _separate_answers(index, query)) > 1:
        verdict, shown = "quote", answers
    return ArticleSearch(
        query=query,
        verdict=verdict,
        passages=titles_to_offer(hit.passage for hit in shown),
        method="encoder" if index.uses_encoder(query.text) else "words",
    )


def _separate_answers(index: Index, query: ArticleQuery) -> list[Hit]:
    """The sure answers to a message's several questions, each from another article."""
    answers: dict[str, Hit] = {}
    for text in query.questions:
        verdict, hits = decide(
            ranked(index, query.replace(text=text, context=(query.text,))), query.least_chance
        )
        if verdict == "quote":
            answers.setdefault(hits[0].article.id, hits[0])
    return list(answers.values())


def decide(hits: list[Hit], least_chance: float = 0) -> tuple[SearchVerdict, list[Hit]]:
    is_likely = hits and hits[0].chance_right >= max(hits[0].weights.to_quote, least_chance)
    # A question that only names the article's product may be about anything, so it gets the title.
    if is_likely and not hits[0].measures.get("name_only") and _lead_over_rivals(hits) >= _OVER_RIVALS:
        return "quote", hits[:1]
    if hits and hits[0].chance_near >= _OFFER:
        close = (hit for hit in hits[:_MAX_RIVALS] if hit.score >= hits[0].score - _OFFERED_WITHIN)
        return "offer", [hit for hit in close if hit.chance_near]
    return "nothing", hits[:1]


def best_passages(index: Index, query: ArticleQuery, limit: int) -> tuple[ArticlePassage, ...]:
    """For a model or a person to choose from."""
    return tuple(hit.passage for hit in ranked(index, query)[:limit] if hit.chance_near >= _WORTH_READING)


def ranked(index: Index, query: ArticleQuery) -> list[Hit]:
    """The conversation only breaks a near tie: by the newest thing in it that favours one of those tied."""
    question = Question(index, query.text)
    hits = rank(index, question, article=query.article)
    if query.article or _lead_over_rivals(hits) >= _NEAR_TIE:
        return hits
    # Articles that all fit badly tie too, and an earlier subject must not make one of them an answer.
    if hits[0].chance_near < _OFFER:
        return hits
    tied = {hit.article.id for hit in hits if hit.score > hits[0].score - 2 * _NEAR_TIE}
    for context in query.context:
        favoured = rank(index, question, context)
        if favoured[0].article.id in tied and _lead_over_rivals(favoured) > _lead_over_rivals(hits) + 0.5:
            return favoured
    return hits


def _lead_over_rivals(hits: list[Hit]) -> float:
    """Articles of one section tend to agree, so a tie between them matters less.

    Near-identical passages tend to differ in the very figure that was asked for. A lead over one counts
    half, and not at all unless the customer's words tell the two apart.
    """
    leads = [math.inf]
    for hit in hits[1:_MAX_RIVALS]:
        lead, is_rival = hits[0].score - hit.score, hit.section != hits[0].section or not hit.section
        if _is_near_identical(hit, hits[0]):
            is_told_apart = any(hits[0].measures[name] > hit.measures[name] for name in _TELLING_APART)
            leads.append(lead / 2 if is_told_apart or not is_rival else 0)
        elif is_rival:
            leads.append(lead)
    return min(leads)


def _is_near_identical(one: Hit, other: Hit) -> bool:
    """In their words, or in their titles but for each one's product."""
    subject, other_subject = ({*terms_of(hit.article.title)} - {*hit.section} for hit in (one, other))
    is_parallel = one.section != other.section and bool(subject) and subject == other_subject
    return one.text != other.text and (is_parallel or fuzz.ratio(one.text, other.text) >= _NEAR_IDENTICAL)
