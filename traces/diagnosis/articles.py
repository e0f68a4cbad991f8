"""Cross-checks and questions for a sentence that rests on a search of the help articles."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import SentenceRecords
from traces.diagnosis.report import CheckOrQuestion, CrossCheck, Question, QuestionDetail
from traces.highlights import HighlightedText
from traces.why.articles import is_in_article
from turns.core.contracts.articles import ArticlePassage, ArticleSearch
from turns.core.contracts.evidence import input_number_of
from turns.core.engine.articles import NOT_FOUND, OFFERED, QUOTED
from turns.store.articles import article_version


def check_articles(records: SentenceRecords) -> Iterator[CheckOrQuestion]:
    if records.part.reason not in (QUOTED, OFFERED, NOT_FOUND):
        return
    found = records.traces[input_number_of(records.part.evidence[0])].stages.search
    assert found
    if found.verdict == "quote":
        quoted = {source.article for source in records.part.sources}
        found = found.replace(passages=tuple(each for each in found.passages if each.article in quoted))
        yield _compare_with_article(found.passages[0])
    yield from _questions(found)


def _compare_with_article(passage: ArticlePassage) -> CrossCheck:
    title, article = _("Find the passage in the stored article"), article_version(passage.version)
    if article is None:
        return CrossCheck(
            Layer.SEARCH, title, "unchecked", _("The quoted version of the article is missing.")
        )
    if is_in_article(passage, article):
        return CrossCheck(Layer.SEARCH, title, "agrees")
    stored = tuple(article.text[slice(*span)] for span in passage.spans)
    return CrossCheck(Layer.SEARCH, title, "differs", "", (passage.text,), stored)


def _questions(found: ArticleSearch) -> Iterator[Question]:
    is_quote, words = found.verdict == "quote", HighlightedText(text=found.query.text)
    details = tuple(
        QuestionDetail(f"{p.title}\n{p.text}" if is_quote else p.title, "article", p.article)
        for p in found.found
    )
    if is_quote:
        asked = _("Is this the passage that answers the customer's question?")
        yield Question("search", Layer.SEARCH, asked, details, words, ask_first=True)
        yield Question(
            "article", Layer.ARTICLE, _("Is what the article says here true?"), details, ask_first=True
        )
        return
    asked = _("Did the search miss an article that answers this?")
    yield Question("search", Layer.SEARCH, asked, details, words, faulty_if=True, ask_first=True)
    asked = _("Is an article that would answer this missing from the help centre?")
    yield Question("article", Layer.ARTICLE, asked, details, words, faulty_if=True, ask_first=True)
