"""Measure how each likely passage fits a question. `ranking` weighs the measures."""

from dataclasses import dataclass

import numpy as np

from turns.adapters.articles.index import Index
from turns.adapters.articles.postings import Positions, Postings, Scores
from turns.adapters.articles.question import Question, Term
from turns.core.contracts.encoder import Vectors

_CANDIDATES = 120
_MEANING_IN_FIRST_PASS = 1.7  # beside 1 for each measure of words
_LEAST_SALIENCE, _USUAL_SALIENCE = 0.02, 0.3


@dataclass(frozen=True)
class Candidates:
    passages: Positions
    measures: dict[str, Scores]  # each has a value for every passage


def measure(index: Index, question: Question, favour: Scores) -> Candidates:
    """`favour` is added to each article's score in the first pass, which picks the candidates."""
    bm25, in_article = _word_shares(index, question.terms)
    names = [(t.stem, index.names[t.stem]) for t in question.terms if t.stem in index.names]
    named = index.in_sections.total(names)
    share_named = named / np.maximum(index.name_weights, 1e-9)
    first_pass = (in_article + share_named + favour)[index.owner] + bm25
    if (vector := question.vector()) is not None:
        meaning = index.passage_vectors @ vector
        first_pass += _MEANING_IN_FIRST_PASS * meaning
    passages = _best(first_pass)
    articles = index.owner[passages]
    name = index.sections[index.owner[np.argmax(first_pass)]]
    topic = question.vector(without=name)
    name_pairs = [(pair, 1.0) for pair in question.pairs if pair in index.name_pairs]
    measures = {
        "bm25": bm25[passages],
        "words_in_article": in_article[articles],
        "opens_article": (passages == index.first[articles]).astype(float),
        "heading_pairs": index.in_headings.total((pair, 1.0) for pair in question.pairs)[articles],
        # Near-identical articles differ by their product. The question names it, or part of it, or another.
        "name_given": share_named[articles],
        "name_not_given": (index.name_weights - named)[articles],
        "other_names": sum(weight for _, weight in names) - index.in_articles.total(names)[articles],
        "other_pairs_than_heading": len(name_pairs) - index.in_headings.total(name_pairs)[articles],
        "other_pairs_than_passage": len(name_pairs) - index.name_pairs.total(name_pairs)[passages],
        **_coverage(index, [term for term in question.terms if term.stem not in name], topic, passages),
    }
    if question.method == "chinese":
        measures |= _title_and_body(index, question.terms, passages)
    if topic is not None:
        measures["meaning"] = meaning[passages]
        measures["topic"] = index.passage_vectors[passages] @ topic
        measures["topic_of_title"] = index.title_vectors[articles] @ topic
    return Candidates(passages, measures)


def _word_shares(index: Index, terms: list[Term]) -> tuple[Scores, Scores]:
    """For each passage and for each article, as a share of the question's words, known or not."""
    total, passages = sum(term.rarity for term in terms) or 1, np.zeros(len(index.owner))
    for term in terms:
        passages[index.in_passages[term.stem]] += term.rarity * index.bm25.get(term.stem, 0)
    return passages / total, index.in_articles.total((t.stem, t.rarity) for t in terms) / total


def _coverage(
    index: Index, terms: list[Term], topic: Vectors | None, passages: Positions
) -> dict[str, Scores]:
    """How much of the topic has the same or a related word, and the weightiest word that has none."""

    def matches(postings: Postings, at: Positions) -> Scores:
        return np.array([postings.best(term.related)[at] for term in terms]).reshape(len(terms), len(at))

    rarities = np.array([term.rarity for term in terms])
    shares = rarities / (rarities.sum() or 1)
    weights = (rarities * [_salience(term, topic) for term in terms])[:, None]
    in_passage = matches(index.in_passages, passages)
    return {
        "topic_in_passage": shares @ in_passage,
        "topic_in_heading": shares @ matches(index.in_headings, index.owner[passages]),
        "matched": np.log1p(rarities @ in_passage),
        "missing": (weights * (1 - in_passage)).max(axis=0, initial=0),
    }


def _title_and_body(index: Index, terms: list[Term], passages: Positions) -> dict[str, Scores]:
    """Each character and each pair of a product's name is a term, so the name alone looks like a good fit."""
    articles, rarities = index.owner[passages], [(term.stem, term.rarity) for term in terms]
    in_title = index.in_titles.total(rarities)[articles]
    in_passage = index.in_passages.total(rarities)[passages]
    in_body = np.maximum(in_passage - in_title, 0).round(6)
    has_subject = index.in_subjects.total(rarities)[articles] > 0
    return {
        "title_asked": in_title / np.maximum(index.title_weights[articles], 1e-9),
        "matched_in_body": np.log1p(in_body),
        "unmatched": np.log1p(np.maximum(sum(term.rarity for term in terms) - in_passage, 0)),
        "name_only": ((in_body == 0) & ~has_subject).astype(float),
    }


def _salience(term: Term, topic: Vectors | None) -> float:
    """No article has "gotta" or "mortgage", but only one of them is what a question is about."""
    if topic is None or term.vector is None:
        return _USUAL_SALIENCE
    return max(float(term.vector @ topic), _LEAST_SALIENCE)


def _best(scores: Scores) -> Positions:
    best = np.argpartition(-scores, _CANDIDATES)[:_CANDIDATES] if len(scores) > _CANDIDATES else None
    best = np.arange(len(scores)) if best is None else np.sort(best)
    return best[np.isfinite(scores[best])]
