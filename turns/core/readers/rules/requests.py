"""Relate the tasks that a message names to each other, and to the request that is open."""

import re

from turns.core.contracts.extraction import SignalKind
from turns.core.contracts.state import UNKNOWN_SLOT
from turns.core.parsing.findings import SpanFinding
from turns.core.readers.learned.shipped import Act
from turns.core.readers.rules.plain_requests import read_plain_requests, skip_descriptions
from turns.core.readers.rules.scan import MessageScan
from turns.core.readers.rules.shared_verbs import read_shared_verbs
from turns.core.readers.rules.stated_problems import drop_reasons
from turns.core.readers.rules.topics import read_topics
from turns.core.readers.rules.withdrawn_values import (
    read_called_off_values,
    read_unwanted_amount,
    read_withdrawn_ids,
)
from turns.core.values.commerce_words import RECORDS
from turns.core.values.negation import CHANGE_TO
from turns.core.values.scan import pattern
from turns.core.values.stems import stem, terms_of
from turns.core.values.text import inside

_DROPS_CURRENT = pattern(
    r"\b(?P<verb>cancel|undo)(?: (?P<object>it|that|this|(?:the|my|that|this) request))?"
    r"(?=(?: (?:please|pls|then|now|thanks))* ?(?:[.,!;]|$)| (?:and|i)\b)"
    r"|(?P<han>取消)(?=[吧了掉]*(?:[ ,.!。]|$))"
)
_ASKS_TO_DROP = pattern(
    r"\b(?:can|could|would|will|how do) (?:you|i|we) (?:(?:please|just|maybe|still|actually) )*"
    r"(?:cancel|drop|withdraw|scrap|stop|forget) (?:the|my|that|this) ([a-z ]+?)(?: request)?"
    r"(?=(?: (?:please|pls|then|now|thanks|for me|after all))* ?(?:[.,!;?]|$)| (?:and|i)\b)"
)
_ONLY_WONDERS = pattern(r"\b(?:when|why|if|later)\b")
_INSTEAD = pattern(rf"\binstead\b(?! of)|\brather\b(?! than| not)|{CHANGE_TO}")
_GIVES_UP = pattern(r"\b(?:in that case(?!.*\balso\b)|none of th[eo]se|then,? (?:please |i'll )?just)\b")
# "I need the refund soon" and "will I get a refund?" speak of what the open request does.
_ITS_EFFECT = pattern(r"\b(?:the|my) (?:full )?$|\b(?:will|would|do) i (?:get|receive) (?:\w+ ){0,2}$")
_NO_LONGER = pattern(r"(?:那就?|我|先|还是)*不(?:用|想)?([退换改订买])了[吧啦]?(?=[,.!。]|$)")
_SPARES = pattern(r"\b(?:keep|keeping|stays?|wrong)\b|保留|留着")
_SECOND_THOUGHT = pattern(r"\b(?:actually|wait|second thoughts?|sorry|oh|hmm|but)\b|还是|等等|算了")
_ONLY_A_REASON = pattern(
    r"(?:i )?(?:don'?t|no longer) (?:want|need) (?:it|them)\b.*|我?不要了\W*|.{0,6}不[想需]要了\W*"
)
_DESTINATION = pattern(rf"(?: \w+){{0,3}} (?:to|on|onto|via) (?:an?|my|the) (?!{RECORDS})|到")


def read_requests(message: MessageScan) -> None:
    _read_dropping(message)
    _read_dropping_by_name(message)
    _read_dropping_by_verb(message)
    skip_descriptions(message)
    read_topics(message)
    read_plain_requests(message)
    read_shared_verbs(message)
    drop_reasons(message)
    read_called_off_values(message)
    read_unwanted_amount(message)
    _read_retraction(message)
    _read_replacement(message)
    _read_spared_id(message)
    read_withdrawn_ids(message)
    _drop_covered_requests(message)


def _read_dropping(message: MessageScan) -> None:
    """ "Cancel that" ends the current request, unless cancelling is what that request is for."""
    if not (request := message.current_request):
        return
    for match in _DROPS_CURRENT.finditer(message.rest):
        verb, loose = (stem(match["verb"] or match["han"]),), match["object"] in (None, "it")
        named = {each.subject for each in message.vocabulary.tasks if each.terms == verb}
        # Customers rarely cancel a lookup, so there the verb more likely names its own task.
        is_task = loose and named and (request.task in named or not message.vocabulary.writes[request.task])
        agrees = request.task in named and message.says(Act.YES)
        if not (is_task or agrees or message.is_denied(match.span())):
            message.claim(SignalKind.WITHDRAW, match.span())


def _read_dropping_by_name(message: MessageScan) -> None:
    """ "Can you cancel the refund?" ends the open refund, and asks for no cancellation."""
    tasks = message.playbook.tasks
    labels = {
        terms_of(tasks[each.task].label): each.task for each in message.state.requests if each.task in tasks
    }
    for match in _ASKS_TO_DROP.finditer(message.rest):
        task = labels.get(terms_of(match[1]))
        if task and not _ONLY_WONDERS.search(message.before(match.start())):
            message.claim(SignalKind.WITHDRAW, match.span(), task)


def _read_dropping_by_verb(message: MessageScan) -> None:
    """Chinese shortens a task's verb to call it off: 不退了 for 退款, and 不订了 for 预订."""
    found, requests = _NO_LONGER.match(message.rest), message.state.requests
    task = message.playbook.tasks.get(requests[0].task) if len(requests) == 1 else None
    # A label opens with its verb. What follows is the object, as in 取消订单.
    if found and task and found[1] in task.label[:2]:
        message.claim(SignalKind.WITHDRAW, found.span())


def _read_retraction(message: MessageScan) -> None:
    """ "Cancel B123. Actually, don't" asks for nothing."""
    started = [
        each for each in message.found(SignalKind.START) if message.vocabulary.writes[each.subject or ""]
    ]
    span, act = next((each for each in reversed(message.acts) if each[1] is not Act.COURTESY), ((0, 0), None))
    if not started or act not in (Act.NO, Act.STOP) or span[0] < started[-1].span[1]:
        return
    is_a_reason = _ONLY_A_REASON.fullmatch(message.folded, *span) and not message.names_a_topic(span)
    if is_a_reason and not _SECOND_THOUGHT.search(message.folded):
        message.drop([each for each in message.found(SignalKind.WITHDRAW) if inside(each.span, span)])
        return
    is_plain = act is Act.STOP and "keep" not in message.folded[slice(*span)]
    if is_plain or _SECOND_THOUGHT.search(message.folded, started[-1].span[1]):
        values = [each for each in message.found(SignalKind.INFORM) if each.span > started[-1].span]
        message.drop([started[-1], *values, *message.found(SignalKind.AMEND, SignalKind.WITHDRAW)])
        message.negated_values += values
        # With such a request open, the quote takes in the id, which says whether that one is meant.
        is_open = any(each.task == started[-1].subject for each in message.state.requests)
        start = started[-1].span[0] if is_open and values else span[0]
        message.claim(SignalKind.WITHDRAW, (start, span[1]), started[-1].subject)


def _read_spared_id(message: MessageScan) -> None:
    """ "No, I need A. Cancel B", said of a request about A, asks for B alone."""
    request = message.current_request
    starts = [each for each in message.found(SignalKind.START) if request and each.subject == request.task]
    ids = [each for each in message.found(SignalKind.INFORM) if each.subject in message.slots_of_type("id")]
    asked_for = [each for each in ids if any(inside(each.span, message.clause(s.span[0])) for s in starts)]
    for held in (each for each in (*ids, *message.negated_values) if each not in asked_for):
        slot = held.subject or ""
        wanted = [each.value for each in asked_for if each.subject == slot]
        if not wanted or held.value in wanted or held.value != message.known(slot):
            continue
        spares = _SPARES.search(message.folded, *message.clause(held.span[0]))
        refuses = message.asked("confirm") and held.span < starts[0].span and message.says(Act.NO)
        if not (objection := spares.span() if spares else refuses):
            continue
        message.drop([held])
        if message.found(SignalKind.WITHDRAW):
            return
        same_task = (each for each in message.state.requests if each.task == starts[0].subject)
        # If B has a request of its own, there is nothing to move to it, and the one about A must end.
        if any(each.slots.get(slot, UNKNOWN_SLOT).value in wanted for each in same_task):
            message.add(SignalKind.WITHDRAW, objection, starts[0].subject)
        else:
            message.add(SignalKind.AMEND, objection)
        return


def _read_replacement(message: MessageScan) -> None:
    """A new task "instead" withdraws the current one."""
    request, started = message.current_request, message.found(SignalKind.START)
    if started and (not request or any(each.subject == request.task for each in started)):
        # "I'll keep it" says nothing against the request that the same message asks for.
        message.drop(
            [f for f in message.found(SignalKind.WITHDRAW) if "keep" in message.folded[slice(*f.span)]]
        )
    elif started and not message.found(SignalKind.WITHDRAW) and (word := _instead(message)):
        message.drop(message.found(SignalKind.AMEND))
        # The withdrawal must come first, so its quote opens no later than the new request's.
        start = min(message.clause(started[0].span[0])[0], word.start())
        message.findings.insert(
            0, SpanFinding(SignalKind.WITHDRAW, (start, max(word.end(), started[0].span[1])))
        )


def _instead(message: MessageScan) -> re.Match[str] | None:
    """Asked to pick, "then just cancel it" gives up on the options."""
    writes = any(message.vocabulary.writes[each.subject or ""] for each in message.found(SignalKind.START))
    is_unanswered = message.asked_slot and not message.has_finding_for(message.asked_slot)
    may_give_up = writes and is_unanswered and message.asked_slot in message.slots_of_type("pick")
    return _INSTEAD.search(message.folded) or (_GIVES_UP.search(message.folded) if may_give_up else None)


def _drop_covered_requests(message: MessageScan) -> None:
    """A task whose effect another one's write already has is part of that one."""
    request, started = message.current_request, message.found(SignalKind.START)
    message.covered = [each for each in started if message.is_covered(each, message.findings)]
    taken = {name for each in started for name in message.playbook.task_slots[each.subject or ""]}
    values = [
        f for f in message.found(SignalKind.INFORM) if f.subject in taken - {*message.slots_of_type("pick")}
    ]
    if request and not values and not message.found(SignalKind.WITHDRAW):
        picks = [
            name
            for name in message.playbook.task_slots[request.task]
            if name in message.slots_of_type("pick")
        ]
        for each in (f for f in started if message.vocabulary.is_part_of(f.subject or "", request.task)):
            # "Refund it to my card", in the middle of an exchange, answers a question of the exchange.
            is_answer = message.asked_slot in picks or _DESTINATION.match(message.folded, each.span[1])
            if request.confirmation:
                message.add(SignalKind.PROGRESS, each.span)
            is_its_own = _ITS_EFFECT.search(message.before(each.span[0])) and not message.agreed
            if request.confirmation or (picks and is_answer) or is_its_own:
                message.covered.append(each)
                message.drop([f for f in message.found(SignalKind.SHORTHAND) if _is_unused(message, f)])
    message.drop(message.covered)


def _is_unused(message: MessageScan, finding: SpanFinding) -> bool:
    """Whether only a covered task takes this slot, as it does the "full" of "full refund"."""
    tasks = [each.subject for each in message.found(SignalKind.START) if each not in message.covered]
    tasks += [request.task for request in message.state.requests]
    return all(finding.subject not in message.playbook.task_slots[task or ""] for task in tasks)
