"""Decide whether an action's receipt backs a clause: the same operation on the same object."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace
from functools import lru_cache

from turns.core.validation.clauses import Clause
from turns.core.validation.grammar import OPAQUE, either
from turns.core.validation.operations import BENEFITS, OBJECTS, OPERATIONS, Operation
from turns.core.values.text import HAN

_NAME_WORD = re.compile(rf"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[{HAN}]+")
_LOOKUPS = frozenset({"get", "find", "search", "lookup", "look", "list", "check", "read", "fetch", "query"})
_LIGHT_VERBS = frozenset({"issue", "make", "process", "do", "get", "run"})
_MAKING = frozenset({"create", "add", "buy", "send"})
_SUBMITTING = frozenset({"submit", "send", "create", "buy"})
# In a sentence their plain forms mean something else: "new", "email", "store".
_ONLY_VERBS = frozenset({"create", "send", "save", "contact", "pay", "add", "forward"})
_NOT_AN_OPERATION = re.compile(r"\b(?:set|in place|correct|on file)\b")
_EXISTING_BOOKING = re.compile(r" (?:of|to|on) (?:(?:your|the|this) )?(?:reservation|booking|appointment)\b")
_BARE_VERB = re.compile(r"\b(?:will|and|then|to) (\w+) (?:you|your|it|the|this|that)\b")
_CHINESE_VERB_AHEAD = re.compile("(?:已经?|正在|[为帮给替][您你]|成功|[会将并])[^的]{0,6}$")
_CHINESE_VERB_BEHIND = re.compile("[了好啦]|成功|完[成毕]")
# Words that say "it is done" without saying what. Any receipt backs a clause made only of these.
_GENERIC = either(
    r"\b(?:i|we|you|your|it|that|this|the|an?|all|everything|is|are|am|was|were|has|have|been|be|now|just|for"
    r"|of|on|our|my|end|to|as|and|with|done|set|sorted|complete[d]?|finished|success(?:ful(?:ly)?)?|went|gone"
    r"|through|taken|took|care|handled|processed|confirmed|made|arranged|good|go|great|news|request(?:ed)?"
    r"|worked|able|managed|do|did|asked|reference|confirmation|number|code|id|already|ok|okay|there|ready)\b",
    rf"\w*\d\w*(?<![{HAN}])",
    "已经?|成功|完[成毕]|办[理好妥]?|处理|搞定|安排|操作|请求|申请|业务|事情?|一切|全部|参考|编号|单号"
    "|号码|确认|生效",
    f"[为帮给替您你我们的这那边都好了啦哦是妥亲{OPAQUE}]",
)
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class _Action:
    operations: frozenset[str]  # what it did, and everything that entails
    named: frozenset[str]  # every operation in its name: cancel_booking names a booking but makes none
    objects: tuple[str, ...]
    stems: tuple[str, ...]

    def backs(self, operation: str, changes: Set[str]) -> bool:
        return operation in self.operations or (operation in changes and "change" in self.operations)


def supporting_action(
    clause: Clause, succeeded: tuple[str, ...], changes: Set[str] = frozenset()
) -> str | None:
    """The action whose receipt backs the clause, if there is a receipt for every operation in it.

    An action that changes something also backs `changes`, the kinds of change that it is known to make.
    """
    actions = {name: action for name in succeeded if (action := _read_name(name))}
    if not actions:
        return None
    verbs, nouns = operations_in(clause)
    things = set(_objects_in(clause.text))
    fitting = {name: action for name, action in actions.items() if _same_object(things, action)}
    if "refund" in verbs | nouns:
        verbs -= {"return"}  # "returned to your card" is about the money
    # "The change of reservation B12" names what was changed, and claims no booking.
    nouns = operations_in(replace(clause, text=_EXISTING_BOOKING.sub("", clause.text)))[1] or nouns
    claimed = verbs or nouns
    if not claimed:
        return next(
            (name for name, action in fitting.items() if _is_generic_completion(clause, action)), None
        )
    if not nouns & BENEFITS <= {
        operation for action in actions.values() for operation in action.named | action.operations
    }:
        return None
    # "Submitted" and "sent" may be light verbs for the noun, as in "your return has been submitted".
    for operations in (claimed, nouns) if nouns and verbs <= _SUBMITTING else (claimed,):
        backers = [
            next((n for n, a in fitting.items() if a.backs(operation, changes)), None)
            for operation in sorted(operations)
        ]
        if all(backers):
            return backers[0]
    return None


def operations_of(actions: tuple[str, ...]) -> set[str]:
    """What these actions do, with all that it entails."""
    return {operation for name in actions if (action := _read_name(name)) for operation in action.operations}


def operations_in(clause: Clause) -> tuple[set[str], set[str]]:
    """The operations that a clause states as verbs, and those that it only names."""
    verbs: set[str] = set()
    nouns: set[str] = set()
    text = clause.text
    bare_verbs = _BARE_VERB.findall(text)
    named = _NOT_AN_OPERATION.sub("", text)
    for operation in OPERATIONS:
        if operation.verbs.search(text) or any(map(operation.nouns.fullmatch, bare_verbs)):
            verbs.add(operation.name)
        elif operation.name not in _ONLY_VERBS and operation.nouns.search(named):
            nouns.add(operation.name)
        for found in operation.chinese.finditer(text):
            as_verb = (
                found[0].startswith("已")
                or _CHINESE_VERB_AHEAD.search(text, max(0, found.start() - 8), found.start())
                or _CHINESE_VERB_BEHIND.match(text, found.end())
            )
            (verbs if as_verb else nouns).add(operation.name)
    return verbs, nouns


def all_operations_in(clause: Clause) -> set[str]:
    verbs, nouns = operations_in(clause)
    return verbs | nouns


@lru_cache(maxsize=512)
def _read_name(name: str) -> _Action | None:
    parts = [word.lower() for word in _NAME_WORD.findall(name)]
    phrase = " ".join(parts)
    if not parts or (parts[0] in _LOOKUPS and not {"ride", "in", "out"} & set(parts)):
        return None
    named = _operations_named(re.sub("^order (?!.*(?:status|details))", "buy ", phrase))
    doing = named[:1]
    if doing and doing[0].name in _MAKING:
        doing = named[:2]  # create_booking books
    operations = {entailed for operation in doing for entailed in (operation.name, *operation.entails)}
    return _Action(
        operations=frozenset(operations),
        named=frozenset(operation.name for operation in named),
        objects=_objects_in(phrase),
        # Prefixes, because Snowball stems would separate "verify" from "verification".
        stems=tuple(word[: max(4, len(word) - 2)] for word in parts if word not in _LIGHT_VERBS),
    )


def _operations_named(phrase: str) -> list[Operation]:
    found = [
        (match.start(), operation)
        for operation in OPERATIONS
        if (
            match := operation.nouns.search(phrase)
            or operation.verbs.search(phrase)
            or operation.chinese.search(phrase)
        )
    ]
    return [operation for _, operation in sorted(found, key=lambda pair: pair[0])]


def _objects_in(text: str) -> tuple[str, ...]:
    text = text.replace("email address", "email")
    found = [(match.start(), name) for name, cue in OBJECTS.items() if (match := cue.search(text))]
    return tuple(name for _, name in sorted(found))


def _same_object(things: set[str], action: _Action) -> bool:
    """The last object in a name is the one acted on: modify_order_address changes an address."""
    if not things or not action.objects:
        return True
    return action.objects[-1] in things or things <= set(action.objects)


def _is_generic_completion(clause: Clause, action: _Action) -> bool:
    """Whether a clause with no known operation is a plain "done", or repeats the action's name."""
    if OPAQUE in clause.text and not clause.grammar.done.search(clause.text):
        return True  # a template giving a detail of the result: "it is now due on {date}"
    rest = clause.text
    # After a cancellation, "your order is confirmed" says the opposite of what happened.
    for thing in () if "cancel" in action.operations else action.objects:
        rest = OBJECTS[thing].sub(" ", rest)
    left = _WORD.findall(_GENERIC.sub(" ", rest))
    return not left or any(word.startswith(action.stems[:1]) for word in left)
