"""Cross-checks of validation and rendering."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from traces.diagnosis.comparison import release_note
from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import ProcessedInput, SentenceRecords
from traces.diagnosis.report import CheckOrQuestion, CrossCheck, Question, QuestionDetail
from traces.highlights import HighlightedText
from turns.core.contracts.actions import Reply
from turns.core.contracts.replies import Part, Passage, Voice, WordingMode
from turns.core.contracts.trace import RenderAttempt, ReplyStatus
from turns.core.engine.validation_context import validation_context_for
from turns.core.replies.approved import departures
from turns.core.replies.templates import fill
from turns.core.validation import validate
from turns.translation import translate_reason


def check_validation(records: SentenceRecords) -> Iterator[CheckOrQuestion]:
    processed, title = records.last, _("Rerun the validator on the stored draft and snapshot")
    if problems := _passage_findings(processed, records.attempt, records.part, _passage(records)):
        yield CrossCheck(
            Layer.VALIDATION, title, "differs", release_note(processed), (_("Passed."),), problems
        )
    else:
        yield CrossCheck(Layer.VALIDATION, title, "agrees")
    if (
        (withheld := _withheld_draft(processed))
        and withheld.draft
        and not _draft_findings(processed, withheld)
    ):
        vetoes = tuple(
            translate_reason(finding.why) for each in withheld.validations for finding in each.findings
        )
        note = _("This sentence was sent instead of a draft that should have passed: “%(text)s”")
        note %= {"text": " ".join(passage.text for passage in withheld.draft.passages)}
        stored = vetoes or (_("The validator crashed."),)
        yield CrossCheck(Layer.VALIDATION, title, "differs", note, stored, (_("Passed."),))


def check_rendering(records: SentenceRecords) -> Iterator[CheckOrQuestion]:
    processed, part, passage = records.last, records.part, _passage(records)
    title, approved = _("Fill in the approved wording again"), fill(part.phrasings[0], part.facts).text
    sides = (passage.text,), (approved,)
    if not records.message.text.startswith(passage.text, records.sentence.offset):
        note = _("The message differs from the draft that the validator passed.")
        yield CrossCheck(Layer.RENDERING, title, "differs", note, (records.message.text,), (approved,))
    elif not departures(part.replace(mode=WordingMode.CHOSEN), passage, _voice(processed)):
        yield CrossCheck(Layer.RENDERING, title, "agrees")
    elif problems := _passage_findings(processed, records.attempt, part, passage):
        yield CrossCheck(Layer.RENDERING, title, "differs", problems[0], *sides)
    else:
        note = _("The playbook lets a model word this freely, so other words are not a fault in themselves.")
        yield CrossCheck(Layer.RENDERING, title, "doubt", note, *sides)
        yield Question(
            "rendering",
            Layer.RENDERING,
            _("Do these words say the same as the approved wording, and no more?"),
            (QuestionDetail(approved, "text", passage.text),),
            HighlightedText(text=passage.text),
            ask_first=True,
        )
    if withheld := _withheld_draft(processed):
        problems = (
            _draft_findings(processed, withheld) if withheld.draft else (_("It could not be filled in."),)
        )
        if problems:
            note = _("This sentence was sent because the playbook's fixed wording could not be used.")
            texts = tuple(each.text for each in withheld.draft.passages) if withheld.draft else ()
            yield CrossCheck(Layer.RENDERING, title, "differs", note, texts, problems)


def _passage(records: SentenceRecords) -> Passage:
    assert records.attempt.draft
    return records.attempt.draft.passages[records.sentence.part]


def _voice(processed: ProcessedInput) -> Voice:
    return Voice(language=processed.playbook.language, courtesies=processed.playbook.wording.courtesies)


def _withheld_draft(processed: ProcessedInput) -> RenderAttempt | None:
    """The last draft of the reply that a hand-over replaced."""
    tries = processed.stages.tries
    first_reply = [each for each in tries if each.of_pass == tries[0].of_pass]
    return first_reply[-1] if processed.stages.fate is ReplyStatus.WITHHELD else None


def _draft_findings(processed: ProcessedInput, attempt: RenderAttempt) -> tuple[str, ...]:
    reply = processed.stages.passes[attempt.of_pass].action
    assert isinstance(reply, Reply)
    assert attempt.draft
    pairs = zip(reply.parts, attempt.draft.passages, strict=True)
    return tuple(
        why for part, passage in pairs for why in _passage_findings(processed, attempt, part, passage)
    )


def _passage_findings(
    processed: ProcessedInput, attempt: RenderAttempt, part: Part, passage: Passage
) -> tuple[str, ...]:
    context = processed.context(processed.stages.passes[attempt.of_pass].events[1])
    verdict = validate(passage, validation_context_for(part, context.state, context.playbook, context.today))
    findings = verdict.findings + departures(part, passage, _voice(processed))
    return tuple(f"“{finding.quote}”: {translate_reason(finding.why)}" for finding in findings)
