"""Cross-checks of validation and rendering."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from traces.diagnosis.comparison import release_note
from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import Case, Worked
from traces.diagnosis.report import CrossCheck, Finding, Point, Question
from traces.highlights import HighlightedText
from turns.core.contracts.actions import Reply
from turns.core.contracts.replies import Part, Passage, Voice, WordingMode
from turns.core.contracts.trace import Fate, Try
from turns.core.engine.validation_context import validation_context_for
from turns.core.replies.approved import departures
from turns.core.replies.templates import fill
from turns.core.validation import validate
from turns.translation import translate_reason


def check_validation(case: Case) -> Iterator[Finding]:
    worked, title = case.last, _("Rerun the validator on the stored draft and snapshot")
    if objections := _objections(worked, case.attempt, case.part, _passage(case)):
        yield CrossCheck(
            Layer.VALIDATION, title, "differs", release_note(worked), (_("Passed."),), objections
        )
    else:
        yield CrossCheck(Layer.VALIDATION, title, "agrees")
    if (given_up := _given_up(worked)) and given_up.draft and not _objections_to(worked, given_up):
        vetoes = tuple(
            translate_reason(finding.why) for each in given_up.validations for finding in each.findings
        )
        says = _("This sentence was sent instead of a draft that should have passed: “%(text)s”")
        says %= {"text": " ".join(passage.text for passage in given_up.draft.passages)}
        stored = vetoes or (_("The validator crashed."),)
        yield CrossCheck(Layer.VALIDATION, title, "differs", says, stored, (_("Passed."),))


def check_rendering(case: Case) -> Iterator[Finding]:
    worked, part, passage = case.last, case.part, _passage(case)
    title, approved = _("Fill in the approved wording again"), fill(part.phrasings[0], part.facts).text
    sides = (passage.text,), (approved,)
    if not case.message.text.startswith(passage.text, case.sentence.offset):
        says = _("The message differs from the draft that the validator passed.")
        yield CrossCheck(Layer.RENDERING, title, "differs", says, (case.message.text,), (approved,))
    elif not departures(part.replace(mode=WordingMode.CHOSEN), passage, _voice(worked)):
        yield CrossCheck(Layer.RENDERING, title, "agrees")
    elif objections := _objections(worked, case.attempt, part, passage):
        yield CrossCheck(Layer.RENDERING, title, "differs", objections[0], *sides)
    else:
        says = _("The playbook lets a model word this freely, so other words are not a fault in themselves.")
        yield CrossCheck(Layer.RENDERING, title, "doubt", says, *sides)
        yield Question(
            "rendering",
            Layer.RENDERING,
            _("Do these words say the same as the approved wording, and no more?"),
            (Point(approved, "text", passage.text),),
            HighlightedText(text=passage.text),
            pressing=True,
        )
    if given_up := _given_up(worked):
        objections = (
            _objections_to(worked, given_up) if given_up.draft else (_("It could not be filled in."),)
        )
        if objections:
            says = _("This sentence was sent because the playbook's fixed wording could not be used.")
            texts = tuple(each.text for each in given_up.draft.passages) if given_up.draft else ()
            yield CrossCheck(Layer.RENDERING, title, "differs", says, texts, objections)


def _passage(case: Case) -> Passage:
    assert case.attempt.draft
    return case.attempt.draft.passages[case.sentence.part]


def _voice(worked: Worked) -> Voice:
    return Voice(language=worked.playbook.language, courtesies=worked.playbook.wording.courtesies)


def _given_up(worked: Worked) -> Try | None:
    """The last draft of the reply that a hand-over replaced."""
    tries = worked.stages.tries
    first_reply = [each for each in tries if each.of_pass == tries[0].of_pass]
    return first_reply[-1] if worked.stages.fate is Fate.WITHHELD else None


def _objections_to(worked: Worked, attempt: Try) -> tuple[str, ...]:
    reply = worked.stages.passes[attempt.of_pass].action
    assert isinstance(reply, Reply)
    assert attempt.draft
    pairs = zip(reply.parts, attempt.draft.passages, strict=True)
    return tuple(why for part, passage in pairs for why in _objections(worked, attempt, part, passage))


def _objections(worked: Worked, attempt: Try, part: Part, passage: Passage) -> tuple[str, ...]:
    context = worked.context(worked.stages.passes[attempt.of_pass].events[1])
    verdict = validate(passage, validation_context_for(part, context.state, context.playbook, context.today))
    findings = verdict.findings + departures(part, passage, _voice(worked))
    return tuple(f"“{finding.quote}”: {translate_reason(finding.why)}" for finding in findings)
