"""Plans the reply once every request is at rest: what is owed, how waiting requests stand, one question."""

from zoneinfo import ZoneInfo

from turns.core.contracts.actions import Reply, Wait
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import Attempt, Question
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.engine import plan, state_machine, unread
from turns.core.engine.context import TurnContext
from turns.core.engine.facts import playbook_fact
from turns.core.engine.identity import NeedsCode
from turns.core.engine.parts import phrase, task_fact, write_phrase
from turns.core.engine.plan import Position
from turns.core.values.display import show_date, show_list, show_time

# After these, "anything else?" would talk over the customer.
_LAST_WORDS = ("GOODBYE", "DENIED", "TOO_LATE_TO_CHANGE", "ANSWER_HEARD", "CORRECTION", "CORRECTION_CLEARED")
_REJECTIONS = ("REJECTED", "ALREADY_REJECTED")
PERSON = "person"  # the subject of the offer that follows a rejection


def plan_reply(context: TurnContext, positions: list[Position]) -> Reply | Wait:
    state, version = context.state, context.state.version
    if state.control is ControlMode.PERSON:
        if notice := next((part for part in state.owed if _cannot_wait(part)), None):
            return Reply(
                type="hand_over",
                base_version=version,
                reason=notice.reason,
                parts=(*state.owed, *_when_back(context)),
            )
        return Wait(base_version=version, reason="PERSON_IN_CONTROL")
    if unread.next_to_reread(state):
        return Wait(base_version=version, reason="MESSAGE_UNREAD")
    if any(_just_intended(position) for position in positions):
        return Wait(base_version=version, reason="WRITE_UNDER_WAY")

    parts = list(state.owed)
    standings = {}
    for position in positions:
        if news := _standing_to_tell(position):
            standings[position.request.scope], part = news
            parts.append(part)
    if any(part.purpose is Purpose.AWAITING_APPROVAL for part in parts):
        parts += _when_back(context)
    # While an approver's question is open, one of the assistant's would talk over it.
    listening = any(request.approver_asked for request in state.requests)
    question, asking = _question(context, [] if listening else positions, parts)
    if not parts and not state.unanswered and (question is None or question == state.asked):
        return Wait(base_version=version, reason="NOTHING_NEW_TO_SAY")
    if (
        question is None
        and not standings
        and not listening
        and not (parts and parts[-1].reason in _LAST_WORDS)
    ):
        question, asking = _offer(context, parts)
    parts += asking
    lead = next((part for part in parts if part.purpose is not Purpose.ACKNOWLEDGE), parts[0])
    return Reply(
        base_version=version,
        reason=lead.reason,
        scope=lead.scope,
        parts=tuple(parts),
        question=question,
        standings=standings,
    )


def _offer(context: TurnContext, parts: list[Part]) -> tuple[Question, list[Part]]:
    question = Question(kind="offer", since=context.input)
    if any(part.purpose is Purpose.NOT_DONE and part.reason in _REJECTIONS for part in parts):
        return question.replace(subject=PERSON), [phrase(context.playbook, "offer_person")]
    small_talk = all(part.purpose is Purpose.ACKNOWLEDGE and part.scope is None for part in parts)
    return question, [phrase(context.playbook, "offer" if small_talk else "anything_else")]


def _cannot_wait(part: Part) -> bool:
    """A customer who believes a wrong outcome may act on it, so its correction goes out whoever drives."""
    return part.purpose is Purpose.HAND_OVER or part.reason in ("DONE_AFTER_ALL", "FAILED_AFTER_ALL")


def _when_back(context: TurnContext) -> list[Part]:
    playbook, now = context.playbook, context.now
    back = playbook.working_hours.next_open(now, playbook.timezone) if playbook.working_hours else now
    if back == now:
        return []
    local = back.astimezone(ZoneInfo(playbook.timezone))
    day, clock = local.date().isoformat(), f"{local:%H:%M}"
    # The customer may be in another zone. Chinese has no letters for one, and China has only one.
    zone = f" {local:%Z}" if playbook.language == "en" else ""
    facts = (
        playbook_fact("day", day).replace(display=show_date(day, playbook.language)),
        playbook_fact("time", clock).replace(display=show_time(clock, playbook.language) + zone),
    )
    return [phrase(playbook, "out_of_hours", *facts)]


def _just_intended(position: Position) -> bool:
    """Its outcome will continue this turn, so the reply is worded then."""
    attempt, look = position.request.attempt, position.request.look
    return bool(attempt and not attempt.started and look and look.input == position.names.context.input)


def _standing_to_tell(position: Position) -> tuple[str, Part] | None:
    """How a waiting request stands. Worked out afresh and never owed, so it cannot be said once stale."""
    request, playbook, need = position.request, position.names.playbook, position.need
    if state_machine.is_halted(request):
        return None
    if attempt := request.attempt:
        name = _attempt_phrase(attempt)
        standing, part = f"{name} {attempt.key}", write_phrase(playbook, name, request, attempt.write)
        if name == "in_progress" and not request.remind:
            return None
    elif isinstance(need, plan.NeedsLookup):
        evidence: tuple[str, ...] = (need.earlier.evidence,) if need.earlier else ()
        standing, part = (
            "unreachable",
            phrase(playbook, "unreachable", scope=request.scope, evidence=evidence),
        )
    elif (approval := request.approval) and request.confirmation:
        standing = f"awaiting {approval.id}"
        name = "still_awaiting_approval" if standing == request.told else "awaiting_approval"
        evidence = (request.confirmation.evidence,)
        part = write_phrase(playbook, name, request, approval.write, gates=position.gates, evidence=evidence)
    elif isinstance(need, plan.Declined):
        labels = show_list([playbook.slots[name].label for name in need.names], playbook.language, "or")
        facts = (task_fact(playbook, request.task), playbook_fact("slot", labels))
        evidence = tuple(item for name in need.names for item in position.names.slot(name).evidence)
        standing = f"declined {' '.join(evidence)}"
        part = phrase(playbook, "cannot_continue", *facts, scope=request.scope, evidence=evidence)
    else:
        return None
    return (standing, part) if request.remind or standing != request.told else None


def _attempt_phrase(attempt: Attempt) -> str:
    if attempt.status is AttemptStatus.UNKNOWN:
        return "outcome_needs_person" if attempt.needs_person else "outcome_unknown"
    return "held_up" if attempt.held_up and not attempt.started else "in_progress"


def _question(
    context: TurnContext, positions: list[Position], before: list[Part]
) -> tuple[Question | None, list[Part]]:
    playbook, asked = context.playbook, context.state.asked
    for position in reversed(positions):
        request, need = position.request, position.need
        if state_machine.is_halted(request):
            continue
        if isinstance(need, NeedsCode):
            return Question(kind="code", since=context.input), [phrase(playbook, "ask_code")]
        if isinstance(need, plan.NeedsValue):
            kind = "slot" if need.name in playbook.slots else "permission"
            question = Question(kind=kind, since=context.input, scope=request.scope, subject=need.name)
        elif isinstance(need, plan.NeedsConfirmation) and need.basis != request.denied:
            question = Question(kind="confirm", since=context.input, scope=request.scope, subject=need.basis)
        else:
            continue
        if asked and asked == question.replace(since=asked.since):
            question = asked
        is_new = request.evidence is None or input_number_of(request.evidence) == context.input
        of_others = any(part.scope not in (None, request.scope) for part in before)
        if of_others or (not is_new and asked and asked.scope not in (None, request.scope)):
            turn_to = phrase(playbook, "back_to", task_fact(playbook, request.task), scope=request.scope)
            return question, [turn_to, need.question]
        return question, [need.question]
    return None, []
