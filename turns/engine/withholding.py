"""What the customer is still told when a reply is vetoed even in its fixed wording."""

from turns.contracts import events as e
from turns.contracts.speech import Part, Purpose
from turns.contracts.state import State
from turns.contracts.trace import Try
from turns.engine.parts import write_phrase
from turns.engine.situation import Situation


def withhold(situation: Situation, base: State, parts: tuple[Part, ...], last: Try) -> list[e.Event]:
    """Only the vetoed parts are given up, so that one bad sentence does not lose an outcome."""
    kept = (
        part if validation.passed else _plain_success(situation, base, part)
        for part, validation in zip(parts, last.validations, strict=False)
        if part in situation.state.owed
    )
    return [e.Withhold(), *(e.Owe(part=part) for part in kept if part)]


def _plain_success(situation: Situation, base: State, part: Part) -> Part | None:
    request = base.request(part.scope)
    if part.purpose is not Purpose.SUCCESS or request is None or request.attempt is None:
        return None
    plain = write_phrase(situation.playbook, "went_through", request, request.attempt.write)
    return part.replace(phrasings=plain.phrasings, facts=plain.facts)
