"""What is still sent when a reply is vetoed even in its template wording."""

from turns.core.contracts import events as e
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import State
from turns.core.contracts.trace import RenderAttempt
from turns.core.engine.context import TurnContext
from turns.core.engine.parts import write_phrase


def withhold(
    context: TurnContext, base: State, parts: tuple[Part, ...], last: RenderAttempt
) -> list[e.Event]:
    """Discard only the vetoed parts, so that one bad sentence does not lose an outcome."""
    kept = (
        part if validation.passed else _plain_success(context, base, part)
        for part, validation in zip(parts, last.validations, strict=False)
        if part in context.state.owed
    )
    return [e.WithholdReply(), *(e.QueuePart(part=part) for part in kept if part)]


def _plain_success(context: TurnContext, base: State, part: Part) -> Part | None:
    request = base.request(part.scope)
    if part.purpose is not Purpose.SUCCESS or request is None or request.attempt is None:
        return None
    plain = write_phrase(context.playbook, "went_through", request, request.attempt.write)
    return part.replace(phrasings=plain.phrasings, facts=plain.facts)
