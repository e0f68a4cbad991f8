"""Helpers that validate one sentence."""

from turns.core.contracts.replies import Fact, FactSource, Passage, Quotation
from turns.core.contracts.validation import ValidationContext
from turns.core.validation import validate
from turns.core.validation.grammar import language_of


def fact(key, display, source=FactSource.OBSERVATION):
    return Fact(key=key, value=display, display=display, source=source)


def judge(text, **allowed):
    return validate(Passage(text=text), ValidationContext(language=language_of(text), **allowed))


def checks(text, **allowed):
    return {finding.check.value for finding in judge(text, **allowed).findings}


def judge_template(template, *facts, **allowed):
    """Fill each {key} as the renderer does, marking it as a quotation."""
    text, quotations = template, []
    for each in facts:
        start = text.index("{" + each.key + "}")
        text = text.replace("{" + each.key + "}", each.display, 1)
        quotations.append(Quotation(span=(start, start + len(each.display)), fact=each.key))
    passage = Passage(text=text, quotations=tuple(quotations))
    return validate(passage, ValidationContext(language=language_of(template), facts=facts, **allowed))
