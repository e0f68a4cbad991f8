"""A stated problem, such as "wrong size", asks for its task only if it is not the reason for another."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.parsing.findings import SpanFinding
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.commerce_words import ENDINGS
from turns.core.values.reports import Clause
from turns.core.values.scan import pattern
from turns.core.values.stems import stem, terms_of
from turns.core.values.text import inside

_MAX_REQUESTS = 12
_ENDINGS = frozenset(terms_of(ENDINGS))
_FAULT = pattern(
    r"\b(?:wrong|incorrect|different|not|too|broken|damaged|faulty|defective|missing|late)\b|n'?t\b|[不没错坏太]"
)
_I_DID = pattern(r"\b(?:i|we)(?:'ve| have)?(?: (?:just|recently|already))? $")
_BECAUSE = pattern(r"\b(?:because|since)\b|因为")
_SEPARATE = pattern(r"\b(?:also|plus|as well|too(?! \w)|(?:an)?other|and (?:the|my))\b|另|还有|其他")
_THING = pattern(r"\b(?:the|my) ([a-z]+)")


def drop_reasons(message: MessageScan) -> None:
    starts = message.found(SignalKind.START)[:_MAX_REQUESTS]
    problems = [each for each in starts if _states_a_problem(message, each)]
    wishes = [each for each in starts if each not in problems]
    problems = [each for each in problems if not _is_a_request_of_its_own(message, each, wishes)]
    explained = [each.subject or "" for each in wishes]
    asked, request = message.asked_slot, message.current_request
    gives_a_reason = asked in message.slots_of_type("choice") and not message.mentions
    gives_the_id = asked in message.slots_of_type("id") and message.has_finding_for(asked or "")
    is_answer = not explained and (gives_a_reason or gives_the_id)
    explained += [request.task] if is_answer and request else []
    reasons = [each for each in problems if any(_explains(message, each, task) for task in explained)]
    message.drop(reasons)
    if reasons and is_answer and asked and not message.has_finding_for(asked):
        message.add(Doubt.INVALID, reasons[0].span, asked)


def _states_a_problem(message: MessageScan, start: SpanFinding) -> bool:
    """With no wish and no record of its own."""
    part, words = message.part(start.span[0]), message.folded[slice(*start.span)]
    ids = [each for each in message.mentions if each.kind == "id"]
    has_its_own = len({each.value for each in ids}) > 1 and any(inside(each.span, part) for each in ids)
    is_wish = message.asks_for_something(part) and not _BECAUSE.search(message.folded, part[0], start.span[0])
    is_past = words.endswith("ed") and _I_DID.search(message.before(start.span[0]))
    is_problem = is_past or _FAULT.search(words)
    return bool(is_problem) and not (has_its_own or is_wish or _SEPARATE.search(message.folded))


def _is_a_request_of_its_own(message: MessageScan, problem: SpanFinding, wishes: list[SpanFinding]) -> bool:
    """If the message goes on to ask for a remedy, or the problem is with another thing than the wish."""
    own, asking = message.part(problem.span[0]), [message.part(each.span[0]) for each in wishes]
    later = (part for part in message.parts[:_MAX_REQUESTS] if part > own and part not in asking)
    if any(Clause(part, message.folded[slice(*part)]).asks_for(part) for part in later):
        return True
    slots = message.playbook.task_slots
    only_its = {*slots[problem.subject or ""]}.difference(*(slots[each.subject or ""] for each in wishes))
    if wishes and any(each.subject in only_its for each in message.found(SignalKind.INFORM)):
        return True
    things, wished = _things_in(message, [own]), _things_in(message, asking)
    return bool(things and wished) and things.isdisjoint(wished)


def _things_in(message: MessageScan, parts: list[Span]) -> set[str]:
    words = (word for part in parts for word in _THING.findall(message.folded[slice(*part)]))
    return {stem(word) for word in words if not _FAULT.search(word)} - message.vocabulary.terms


def _explains(message: MessageScan, problem: SpanFinding, task: str) -> bool:
    """A fault in a record is a reason to end it or to want money for it, and none to change its address."""
    playbook = message.playbook
    slots, own = playbook.task_slots[task], playbook.task_slots[problem.subject or ""]
    ids = (name for name in message.slots_of_type("id") if playbook.slots[name].scope == "request")
    ends = not _ENDINGS.isdisjoint(terms_of(playbook.tasks[task].label))
    is_remedy = ends or any(name in slots for name in message.slots_of_type("money"))
    is_write = message.vocabulary.writes[problem.subject or ""] and message.vocabulary.writes[task]
    return bool(is_write) and is_remedy and any(name in slots and name in own for name in ids)
