"""The stage in which one draft of a reply was rendered and validated."""

from django.utils.translation import gettext as _

from traces.highlights import HighlightedText
from traces.turn.report import Stage
from turns.core.contracts.agent import AGENT_METHOD
from turns.core.contracts.trace import RenderAttempt
from turns.translation import translate_reason


def wording_stage(attempt: RenderAttempt) -> Stage:
    titles = {
        "first": _("Render and validate, first draft"),
        "again": _("Render and validate, second draft"),
        "template": _("Render and validate, fixed wording"),
    }
    passages, draft = [], attempt.draft
    for index, passage in enumerate(draft.passages if draft else ()):
        verdict = attempt.validations[index] if index < len(attempt.validations) else None
        spans = tuple(finding.span for finding in verdict.findings) if verdict else ()
        # Highlighting the whole passage would hide the findings about specific words.
        spans = tuple(span for span in spans if span != (0, len(passage.text))) or spans
        passages.append({"words": HighlightedText(text=passage.text, spans=spans), "validation": verdict})
    findings = [finding for verdict in attempt.validations for finding in verdict.findings]
    if findings:
        says = _("Vetoed: “%(quote)s”") % {"quote": findings[0].quote}
    elif blocked := [translate_reason(each.judgement.why) for each in attempt.judged if each.blocked]:
        says = _("Stopped by the judge: %(why)s") % {"why": blocked[0]}
    else:
        says = attempt.error or _("Every check passed.")
    return Stage(
        name="word",
        title=_("Validate the agent's draft")
        if draft and draft.method == AGENT_METHOD
        else titles[attempt.rung],
        status="ran" if attempt.passed else "crashed" if attempt.error else "vetoed",
        says=says,
        microseconds=attempt.render_microseconds + attempt.validate_microseconds,
        detail={
            "passages": passages,
            "calls": draft.calls if draft else (),
            "fallback": draft.fallback if draft else None,
            "judged": attempt.judged,
            "error": attempt.error,
            "render_microseconds": attempt.render_microseconds,
            "validate_microseconds": attempt.validate_microseconds,
        },
    )
