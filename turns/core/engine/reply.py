"""Plan the reply once no request can advance: queued parts, status updates, and one question."""

from zoneinfo import ZoneInfo

from turns.core.contracts.actions import Reply, Wait
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.extraction import SignalKind
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import Attempt, Question
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.engine import articles, needs, state_machine, unread
from turns.core.engine.choices import listed_count, yes_and_no
from turns.core.engine.context import TurnContext
from turns.core.engine.facts import list_length, only_amount, playbook_fact
from turns.core.engine.identity import NeedsCode
from turns.core.engine.offers import PERSON, ways_to_go_on
from turns.core.engine.parts import phrase, request_fact, task_fact, write_phrase
from turns.core.engine.steps.position import Position
from turns.core.values.display import show_date, show_list, show_time

# Do not add "anything else?" after these.
_CLOSING_REASONS = (
    "GOODBYE",
    "DENIED",
    "TOO_LATE_TO_CHANGE",
    "ANSWER_HEARD",
    "CORRECTION",
    "CORRECTION_CLEARED",
    "CORRECTION_ONLY",
)
_REJECTIONS = ("REJECTED", "ALREADY_REJECTED")
MAX_ASKINGS = 2


def plan_reply(context: TurnContext, positions: list[Position]) -> Reply | Wait:
    state, version = context.state, context.state.version
    if state.control is ControlMode.PERSON:
        if notice := next((part for part in state.owed if _is_urgent(part)), None):
            return Reply(
                type="hand_over",
                base_version=version,
                reason=notice.reason,
                parts=(*state.owed, *_out_of_hours_notice(context)),
            )
        return Wait(base_version=version, reason="PERSON_IN_CONTROL")
    if unread.next_to_reread(state):
        return Wait(base_version=version, reason="MESSAGE_UNREAD")
    if any(_just_intended(position) for position in positions):
        return Wait(base_version=version, reason="WRITE_UNDER_WAY")

    parts = [part for part in state.owed if not part.choices]
    statuses = {}
    for position in positions:
        if update := _status_update(position):
            statuses[position.request.scope], part = update
            parts.append(part)
    if any(part.purpose is Purpose.AWAITING_APPROVAL for part in parts):
        parts += _out_of_hours_notice(context)
    # Ask nothing while an approver's question is open.
    approver_is_asking = any(request.approver_asked for request in state.requests)
    question, asking = _question(context, [] if approver_is_asking else positions, parts)
    # An outside agent answers the customer, so Warrant repeats only its own question, and offers nothing.
    is_due = bool(question) and any(r.remind for r in state.requests) if state.agent else state.unanswered
    if not parts and not is_due and (question is None or question == state.asked):
        return Wait(base_version=version, reason="AGENT_REPLIES" if state.agent else "NOTHING_NEW_TO_SAY")
    if (
        question is None
        and not state.agent
        and not statuses
        and not approver_is_asking
        and not (parts and parts[-1].reason in _CLOSING_REASONS)
    ):
        question, asking = _offer(context, parts)
    parts = [*(articles.mentioning_a_person(context.playbook, part, question) for part in parts), *asking]
    lead = next((part for part in parts if part.purpose is not Purpose.ACKNOWLEDGE), parts[0])
    return Reply(
        base_version=version,
        reason=lead.reason,
        scope=lead.scope,
        parts=tuple(parts),
        question=question,
        standings=statuses,
    )


def _asking(context: TurnContext, kind: str, part: Part, subject: str) -> Question:
    summary = part.facts if kind == "confirm" else ()
    return Question(
        kind=kind,
        since=context.input,
        scope=part.scope,
        subject=subject,
        choices=part.choices,
        listed=listed_count(part),
        amount=only_amount(summary, context.playbook),
        entries=list_length(summary),
    )


def _offer(context: TurnContext, parts: list[Part]) -> tuple[Question, list[Part]]:
    question = Question(kind="offer", since=context.input)
    is_rejected = any(part.purpose is Purpose.NOT_DONE and part.reason in _REJECTIONS for part in parts)
    if is_rejected or any(
        part.reason in ("NOT_OFFERED", articles.NOT_FOUND, articles.DECLINED) for part in parts
    ):
        offer = phrase(context.playbook, "offer_person", choices=yes_and_no(context.playbook))
        return _asking(context, "offer", offer, PERSON), [offer]
    small_talk = all(part.purpose is Purpose.ACKNOWLEDGE and part.scope is None for part in parts)
    return question, [phrase(context.playbook, "offer" if small_talk else "anything_else")]


def _is_urgent(part: Part) -> bool:
    """Send a corrected outcome even while staff are in control: the customer may act on the wrong one."""
    return part.purpose is Purpose.HAND_OVER or part.reason in ("DONE_AFTER_ALL", "FAILED_AFTER_ALL")


def _out_of_hours_notice(context: TurnContext) -> list[Part]:
    playbook, now = context.playbook, context.now
    back = playbook.working_hours.next_open(now, playbook.timezone) if playbook.working_hours else now
    if back == now:
        return []
    local = back.astimezone(ZoneInfo(playbook.timezone))
    day, clock = local.date().isoformat(), f"{local:%H:%M}"
    # The customer may be in another time zone. Chinese has no zone abbreviations, and China has one zone.
    zone = f" {local:%Z}" if playbook.language == "en" else ""
    facts = (
        playbook_fact("day", day).replace(display=show_date(day, playbook.language)),
        playbook_fact("time", clock).replace(display=show_time(clock, playbook.language) + zone),
    )
    return [phrase(playbook, "out_of_hours", *facts)]


def _just_intended(position: Position) -> bool:
    """Whether this input created the intent. Its outcome continues the turn, and the reply waits for it."""
    attempt, look = position.request.attempt, position.request.look
    return bool(attempt and not attempt.started and look and look.input == position.names.context.input)


def _status_update(position: Position) -> tuple[str, Part] | None:
    """A waiting request's status. It is recomputed and never queued, so it cannot be sent stale."""
    request, playbook, need = position.request, position.names.playbook, position.need
    if state_machine.is_halted(request):
        return None
    if attempt := request.attempt:
        name, owed = _attempt_phrase(attempt), position.names.context.state.owed
        status, part = f"{name} {attempt.key}", write_phrase(playbook, name, request, attempt.write)
        is_told = any(each.scope == request.scope and each.purpose is part.purpose for each in owed)
        if name == "in_progress" and (is_told or not request.remind):
            return None
    elif isinstance(need, needs.NeedsLookup):
        evidence: tuple[str, ...] = (need.earlier.evidence,) if need.earlier else ()
        status, part = (
            "unreachable",
            phrase(playbook, "unreachable", scope=request.scope, evidence=evidence),
        )
    elif (approval := request.approval) and request.confirmation:
        status = f"awaiting {approval.id}"
        name = "still_awaiting_approval" if status == request.told else "awaiting_approval"
        evidence = (request.confirmation.evidence,)
        part = write_phrase(playbook, name, request, approval.write, gates=position.gates, evidence=evidence)
    elif isinstance(need, needs.Declined):
        labels = show_list([playbook.slots[name].label for name in need.names], playbook.language, "or")
        facts = (task_fact(playbook, request.task), playbook_fact("slot", labels))
        evidence = tuple(item for name in need.names for item in position.names.slot(name).evidence)
        status = f"declined {' '.join(evidence)}"
        part = phrase(playbook, "cannot_continue", *facts, scope=request.scope, evidence=evidence)
    else:
        return None
    return (status, part) if request.remind or status != request.told else None


def _attempt_phrase(attempt: Attempt) -> str:
    if attempt.status is AttemptStatus.UNKNOWN:
        return "outcome_needs_person" if attempt.needs_person else "outcome_unknown"
    return "held_up" if attempt.held_up and not attempt.started else "in_progress"


def _question(
    context: TurnContext, positions: list[Position], before: list[Part]
) -> tuple[Question | None, list[Part]]:
    playbook, asked = context.playbook, context.state.asked
    # The customer asked for these titles, so a request's question waits for the next reply.
    has_titles = any(part.reason == articles.OFFERED for part in context.state.owed)
    for position in reversed([] if has_titles else positions):
        request, need = position.request, position.need
        if state_machine.is_halted(request):
            continue
        if isinstance(need, NeedsCode):
            return Question(kind="code", since=context.input), [phrase(playbook, "ask_code")]
        if isinstance(need, needs.NeedsValue):
            kind = "slot" if need.name in playbook.slots else "permission"
            question = _asking(context, kind, need.question, need.name)
        elif isinstance(need, needs.NeedsConfirmation) and need.basis != request.denied:
            question = _asking(context, "confirm", need.question, need.basis)
        else:
            continue
        if asked and _is_same(asked, question):
            # After an answer or a result in between, asking again is no repetition.
            is_repeated = all(part.purpose in (Purpose.ACKNOWLEDGE, Purpose.REFUSAL) for part in before)
            answers = asked.answers if is_repeated else 0
            question = question.replace(since=asked.since, answers=answers, doubted=asked.doubted)
        if question.answers >= MAX_ASKINGS or (isinstance(need, needs.NeedsValue) and need.was_declined):
            offer = ways_to_go_on(playbook, request, question)
            return question.replace(choices=offer.choices, listed=listed_count(offer)), [offer]
        is_new = request.evidence is None or input_number_of(request.evidence) == context.input
        of_others = any(part.scope not in (None, request.scope) for part in before)
        if of_others or (not is_new and asked and asked.scope not in (None, request.scope)):
            about = request_fact(playbook, request, context.state.requests)
            turn_to = phrase(playbook, "back_to", about, scope=request.scope)
            return question, [turn_to, need.question]
        return question, [need.question]
    # A queued part with choices is a question too, and gives way to a request's own.
    offers = [part for part in context.state.owed if part.choices][-1:]
    return (_asking(context, "offer", offers[0], offers[0].reason) if offers else None), offers


def _is_same(asked: Question, question: Question) -> bool:
    """Whether the buttons that were shown with `asked` mean the same for this question."""
    same_subject = (asked.kind, asked.scope, asked.subject) == (
        question.kind,
        question.scope,
        question.subject,
    )
    own = tuple(each for each in asked.choices if each.kind not in (SignalKind.WITHDRAW, SignalKind.PERSON))
    return same_subject and own in ((), question.choices)
