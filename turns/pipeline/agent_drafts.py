"""Validate an outside agent's draft as the one attempt at a reply."""

from turns.core.contracts.actions import Reply
from turns.core.contracts.agent import AGENT_DRAFT, AGENT_METHOD
from turns.core.contracts.evidence import evidence_id
from turns.core.contracts.replies import Draft, Passage
from turns.core.contracts.trace import RenderAttempt
from turns.core.engine.agent.draft_context import draft_context
from turns.core.engine.agent.drafts import check_draft, draft_part
from turns.core.engine.context import TurnContext
from turns.core.validation.single_receipt import Validator
from turns.pipeline.stopwatch import Stopwatch


def attempt_draft(text: str, context: TurnContext, validate: Validator) -> tuple[Reply, RenderAttempt]:
    watch, evidence = Stopwatch(), evidence_id(context.input, 1)
    parts, passages = [draft_part(text, evidence)], [Passage(text=text)]
    attempt, against = RenderAttempt(rung="first", of_pass=0), draft_context(context)
    try:
        checked = check_draft(text, evidence, against, validate)
        parts, passages = [each.part for each in checked], [each.passage for each in checked]
        attempt = attempt.replace(validations=tuple(each.validation for each in checked))
    except Exception as error:
        attempt = attempt.replace(error=f"{type(error).__name__}: {error}")
    draft = Draft(passages=tuple(passages), method=AGENT_METHOD)
    reply = Reply(base_version=context.state.version, reason=AGENT_DRAFT, parts=tuple(parts))
    return reply, attempt.replace(draft=draft, validate_microseconds=watch.lap())
