"""Cross-checks of a reply that an outside agent wrote, or of the hand-over that its vetoes caused."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from traces.diagnosis.comparison import release_note
from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import SentenceRecords
from traces.diagnosis.report import CheckOrQuestion, CrossCheck, Question, QuestionDetail
from traces.highlights import HighlightedText
from turns.core.contracts.inputs import AgentDraft
from turns.core.contracts.trace import RenderAttempt
from turns.core.engine.agent.draft_context import evidence_to_load
from turns.core.validation import validate
from turns.pipeline.agent_drafts import attempt_draft
from turns.store.queries import observations_by_id
from turns.translation import translate_reason


def check_agents_draft(records: SentenceRecords) -> Iterator[CheckOrQuestion]:
    processed, title = records.last, _("Rerun the validator on the stored draft and snapshot")
    draft, stored = processed.arrival.payload, processed.stages.tries[0]
    assert isinstance(draft, AgentDraft)
    assert processed.base.agent
    context = processed.context(processed.stages.intake_events)
    seen = observations_by_id(records.conversation, evidence_to_load(processed.base.agent))
    again = attempt_draft(
        draft.text, replace(context, observations={**context.observations, **seen}), validate
    )[1]
    if again.passed == stored.passed:
        yield CrossCheck(Layer.VALIDATION, title, "agrees")
    else:
        note = release_note(processed)
        yield CrossCheck(Layer.VALIDATION, title, "differs", note, _verdict(stored), _verdict(again))
    if stored.passed:
        yield Question(
            "agent",
            Layer.RENDERING,
            _("The outside agent wrote this. Does it say only what its lookups and receipts show?"),
            (
                QuestionDetail(
                    _("Proposed by the agent %(name)s") % {"name": draft.agent}, "text", draft.text
                ),
            ),
            HighlightedText(text=draft.text, spans=(records.sentence.span,)),
            ask_first=True,
        )


def _verdict(attempt: RenderAttempt) -> tuple[str, ...]:
    findings = (finding for validation in attempt.validations for finding in validation.findings)
    vetoes = tuple(f"“{finding.quote}”: {translate_reason(finding.why)}" for finding in findings)
    return vetoes or (_("Passed.") if attempt.passed else _("The validator crashed."),)
