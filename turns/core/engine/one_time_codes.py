"""Request a one-time code, and handle the customer's answer."""

from datetime import timedelta

from turns.core.contracts import events as e
from turns.core.contracts.evidence import InputEvidence
from turns.core.contracts.identity import MAX_WRONG_CODES, Challenge, Proof
from turns.core.contracts.inputs import CustomerMessage
from turns.core.contracts.state import UNKNOWN_SLOT
from turns.core.contracts.statuses import ControlMode, Phase
from turns.core.engine import state_machine
from turns.core.engine.context import TurnContext
from turns.core.engine.identity import NeedsCode
from turns.core.engine.moves import InputEvents, Move, halt
from turns.core.engine.needs import StepError
from turns.core.engine.parts import phrase
from turns.core.engine.steps.position import Position
from turns.core.reasons.stops import StopReason
from turns.core.reasons.tools import ToolReason
from turns.core.values.one_time_codes import asks_for_new_code

LIFETIME = timedelta(minutes=10)
MAX_CODES = 4


def ask_for_code(position: Position, need: NeedsCode) -> Move:
    request, context = position.request, position.names.context
    if waiting := [
        *state_machine.revoke_consent(request, "CODE_NEEDED"),
        *state_machine.advance(request, position.index, Phase.COLLECTING),
    ]:
        return Move(waiting)
    last = context.state.challenge
    if context.state.control is ControlMode.PERSON:
        return Move()
    if context.identity_check == "no_mail":
        return halt(
            position, StepError("NO_MAIL_SERVER", ToolReason.SETTING_MISSING(setting="WARRANT_SMTP_URL"))
        )
    if last and last.wrong >= MAX_WRONG_CODES:
        return halt(
            position, StepError("TOO_MANY_WRONG_CODES", StopReason.TOO_MANY_WRONG_CODES(count=last.wrong))
        )
    if last and not _needs_replacing(last, position, need):
        return Move()
    if last and last.count >= MAX_CODES:
        return halt(position, StepError("TOO_MANY_CODES", StopReason.TOO_MANY_CODES(count=last.count)))
    challenge = Challenge(
        input=context.input,
        scope=request.scope,
        claim=need.claim,
        lookup=need.lookup,
        expires_at=context.now + LIFETIME,
        count=last.count + 1 if last else 1,
    )
    return Move([e.RequestCode(challenge=challenge), e.QueuePart(part=phrase(context.playbook, "code_sent"))])


def _needs_replacing(last: Challenge, position: Position, need: NeedsCode) -> bool:
    context = position.names.context
    state, slots = context.state, context.playbook.slots
    if last.input == context.input:
        return False
    if last.resend or (state.unanswered and context.now >= last.expires_at):
        return True
    shared = (name for name in last.claim if name not in slots or slots[name].scope == "conversation")
    if any(state.slots.get(name, UNKNOWN_SLOT).value != last.claim[name] for name in shared):
        return True
    # One code serves every open request, so only the request that asked for it may replace it.
    is_own = last.scope == position.request.scope or state.request(last.scope) is None
    return is_own and (last.claim, last.lookup) != (need.claim, need.lookup)


def events_for_code(context: TurnContext, message: CustomerMessage, evidence: str) -> InputEvents:
    challenge, entry, playbook = context.state.challenge, message.code, context.playbook
    if challenge is None:
        return InputEvents()
    if entry is None:
        asked = context.state.asked if message.kind == "message" else None
        wanted = asked and asked.kind == "code" and asks_for_new_code(message.text)
        return InputEvents([e.ResendCode()] if wanted else [])
    events: list[e.Event]
    if entry.result == "expired" or entry.challenge != challenge.input:
        events = [e.QueuePart(part=phrase(playbook, "code_expired", evidence=(evidence,)))]
    elif entry.result == "right":
        proof = Proof(claim=challenge.claim, evidence=evidence)
        events = [
            e.Prove(proof=proof),
            e.QueuePart(part=phrase(playbook, "code_right", evidence=(evidence,))),
        ]
    else:
        wrong = phrase(playbook, "code_wrong", evidence=(evidence,))
        events = [e.RejectCode(evidence=evidence), e.QueuePart(part=wrong)]
    return InputEvents(events, [InputEvidence(kind="code", id=evidence)])
