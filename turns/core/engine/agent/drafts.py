"""Validate an agent's draft, and record it as a reply whose parts lead back to their evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from turns.core.contracts.agent import AGENT_DRAFT, DoneWrite
from turns.core.contracts.base import Span
from turns.core.contracts.replies import Fact, FactSource, Part, Passage, Purpose, WordingMode
from turns.core.contracts.state import State
from turns.core.contracts.statuses import ApprovalStatus, ControlMode
from turns.core.contracts.validation import Unchecked, Validation, ValidationFinding
from turns.core.engine.agent.draft_context import DraftContext
from turns.core.reasons.validation import VetoReason
from turns.core.validation.single_receipt import Validator, write_behind
from turns.core.values.mentions import find_mentions
from turns.core.values.text import sentences

MAX_VETOES = 3

# After a report: a colon, or a sentence that introduces its details, and then a list.
_DETAILS = re.compile(
    r"(?:[^\n:]*\n*[^\n:]*(?:details|summary|follows|详情|如下)[^\n:]*)?[:：]\**"
    r"(?P<list>(?:\n+[ \t]*(?:[-*•|]|\d+\.)[^\n]*)+)"
)


@dataclass(frozen=True)
class CheckedPassage:
    part: Part
    passage: Passage
    validation: Validation


def check_draft(text: str, evidence: str, context: DraftContext, validate: Validator) -> list[CheckedPassage]:
    """The draft in one passage, or, if it reports several writes, in one for each."""
    validation = validate(Passage(text=text), context.whole)
    starts: dict[int, DoneWrite] = {}
    for start, end in sentences(text):
        write = write_behind(text, (start, end), validation, context.for_sentence(text[start:end]), validate)
        if isinstance(write, ValidationFinding):
            validation = validation.replace(findings=(*validation.findings, write))
        elif write and [write] != list(starts.values())[-1:]:
            starts[start if starts else 0] = write
    if validation.passed and starts:
        validation = validation.replace(findings=tuple(_false_details(text, validation, context, validate)))
    if not (validation.passed and starts):
        return [_checked(text, validation, evidence, context, None)]
    spans = zip(starts, [*starts, len(text)][1:], strict=True)
    return [_checked(text[a:b], _within(validation, (a, b)), evidence, context, starts[a]) for a, b in spans]


def _false_details(
    text: str, validation: Validation, context: DraftContext, validate: Validator
) -> Iterator[ValidationFinding]:
    """Ids and dates that are listed as what was done, and that only some other lookup holds."""
    end = min(claim.span[1] for claim in validation.claims if claim.action)
    if not (details := _DETAILS.match(text, end)):
        return
    start, whole = details.start("list"), context.whole
    named = {
        m.span
        for m in find_mentions(details["list"], whole.language, whole.today)
        if m.kind in ("id", "date")
    }
    for finding in validate(Passage(text=details["list"]), context.for_details()).findings:
        if finding.span in named:
            span = (start + finding.span[0], start + finding.span[1])
            yield finding.replace(span=span, why=VetoReason.NO_SINGLE_RECEIPT())


def draft_part(text: str, evidence: str) -> Part:
    """The text is a fact of the part, like any generated text: it is masked, and supports nothing."""
    fact = Fact(key="draft", value=None, display=text, source=FactSource.GENERATED, evidence=(evidence,))
    return Part(
        purpose=Purpose.ANSWER,
        reason=AGENT_DRAFT,
        phrasings=("{draft}",),
        mode=WordingMode.FREE,
        facts=(fact,),
    )


def has_more_to_say(state: State) -> bool:
    """A draft is sent alone, so whatever Warrant has to say needs an input of its own."""
    expired = (r.approval.status is ApprovalStatus.EXPIRED for r in state.requests if r.approval)
    repeats = state.asked is not None and any(request.remind for request in state.requests)
    return state.control is ControlMode.ASSISTANT and (bool(state.owed) or repeats or any(expired))


def _checked(
    text: str, validation: Validation, evidence: str, context: DraftContext, write: DoneWrite | None
) -> CheckedPassage:
    # Of a fact, keep only the words that it backed: the whole is in its evidence, and may be large.
    quotes: dict[str, list[str]] = {}
    for claim in validation.claims:
        if claim.fact:
            quotes.setdefault(claim.fact, []).append(text[slice(*claim.span)])
    used = (
        fact.replace(value=None, display=", ".join(dict.fromkeys(quotes[fact.key])))
        for fact in context.whole.facts
        if fact.key in quotes
    )
    part = draft_part(text, evidence)
    sources = tuple(context.sources[key] for key in quotes if key in context.sources)
    part = part.replace(facts=(*part.facts, *used), sources=sources)
    if write:
        part = part.replace(purpose=Purpose.SUCCESS, scope=write.scope, receipt=write.receipt)
    return CheckedPassage(part, Passage(text=text), validation)


def _within(validation: Validation, span: Span) -> Validation:
    """The part of a passing verdict that is about this span, counted from its start."""
    first, last = span

    def moved(own: Span) -> Span:
        return own[0] - first, min(own[1], last) - first

    unchecked: list[Unchecked] = [
        each.replace(span=moved(each.span)) if each.span else each
        for each in validation.unchecked
        if each.span is None or first <= each.span[0] < last
    ]
    claims = (
        each.replace(span=moved(each.span)) for each in validation.claims if first <= each.span[0] < last
    )
    return validation.replace(claims=tuple(claims), unchecked=tuple(unchecked))
