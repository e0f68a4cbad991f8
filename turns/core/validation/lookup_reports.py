"""Clauses that tell a looked-up record's history or state, such as "it was placed on May 3"."""

import re
from dataclasses import replace

from turns.core.validation.clauses import Clause
from turns.core.validation.grammar import either, words
from turns.core.validation.operations import BENEFITS, OPERATIONS
from turns.core.validation.receipts import operations_in
from turns.core.validation.records import Leaf, Records
from turns.core.values.mentions import find_mentions
from turns.core.values.text import find_phrase, fold

_BOOKING_FIELD = re.compile(
    r"\b(?:reservation|booking|appointment|order)(?:s| ?(?:id|number|code|reference))\b"
)
_JUST_DONE = either(
    words(
        r"(?:i|we) (?!see|can see)\w+|just|now|success\w*|for you|as requested|all set|a moment ago|new"
    ).pattern,
    "[为帮给替][您你]|成功|刚",
)
_PERFECT = words(r"(?:has|have) (?:\w+ )?been|being")
_BY_OTHERS = words(r"already|previously|by (?:the|our|your) \w+|shipped|dispatched|delivered|delayed")
_MADE = words("created|made|booked|purchased|bought|placed|ordered|paid|charged|reserved")
_EARLIER = words(
    r"(?:hours?|days?|weeks?|months?|years?) ago|(?:within|in) the (?:last|past)|originally|initially"
    r"|previously"
    r"|at the time|recently|last (?:week|month|year)|^(?:since |as )?you (?:\w+ed|made|bought|paid)",
    r"(?:was|were) \w+ (?:with|without|using|as|in|under|through|by)",
)
_STANDING = words(
    r"(?<!you )(?:is|are) (?:currently |still |also )?(?:(?:booked|reserved) (?:in|under|as)|set to)",
    r"^(?:please |i hope you )?enjoy (?:the|your) (?:flight|stay|trip)",
    r"currently \w+ed|^(?:originally )?scheduled \w+|(?<!was )(?<!been )scheduled (?:for|to|on|depart\w+"
    r"|arriv\w+)",
    r"you have (?:an?|the following|two|three|\d+) (?:[\w-]+ ){0,3}(?:reservation|booking|appointment"
    r"|order)s?",
)
_PAYMENT = words(r"paid|charged")
_CHOSEN = words("purchased|bought|added|included|selected")
_KNOWN_AS = re.compile(
    r"(?:you are|your (?P<field>\w+)(?: status| level| tier)? is) (?:\w+ly )?"
    r"(?:confirmed|verified|registered|recorded) as (?:an? )?(?P<rest>\w+(?: \w+){0,2})"
)
_STATE_FIELD = re.compile("status|state|状态")
_LATER = frozenset({"upgrade", "change", "cancel"})  # "charged for the upgrade" says that there was one
_HISTORY = frozenset({"book", "buy", "create", "pay"})


def has_booking(records: Records) -> bool:
    return bool(_BOOKING_FIELD.search(records.field_names))


def reported_fact(clause: Clause, records: Records, whole: str) -> str | None:
    """The key of the fact that the clause reports. A lookup never shows that we just did something."""
    if len(clause.text.split()) <= 2:  # half of "Created on: May 3" or "Insurance: bought"
        line = clause.sentence.replace(", ", " ", 1)
        clause = replace(clause, text=line, asserted=line)
    text = clause.asserted
    if not records.observed or _JUST_DONE.search(text):
        return None
    leaf = _state(clause, records, whole) or _attribute(text, records)
    verbs, nouns = operations_in(clause.only_asserted())
    if not (leaf or _PERFECT.search(text) or nouns & BENEFITS):
        leaf = _option(text, records) if verbs <= {"buy", "add"} else None
        leaf = leaf or (_history(clause, records) if verbs <= _HISTORY and nouns.isdisjoint(_LATER) else None)
    return leaf.fact.key if leaf else None


def _state(clause: Clause, records: Records, whole: str) -> Leaf | None:
    """The status that the clause states, if every record that the reply could mean has it."""
    text = clause.asserted
    if _PERFECT.search(text) and not (
        _BY_OTHERS.search(text) or clause.grammar.as_found.search(clause.sentence)
    ):
        return None
    states = [leaf for leaf in records.observed if _STATE_FIELD.search(leaf.key)]
    for scope in (clause.sentence, whole):
        ids = ((state, leaf) for state in states for leaf in state.row.leaves if leaf.is_id)
        if named := [state for state, leaf in ids if find_phrase(scope, leaf.text)]:
            states = named
            break
    verbs, _ = operations_in(clause.only_asserted())
    stated = [operation for operation in OPERATIONS if operation.name in verbs]

    def fits(state: Leaf) -> bool:
        if stated:
            return all(operation.is_state("", state.text) for operation in stated)
        return bool(find_phrase(text, state.text.replace("_", " ")))

    return states[0] if states and all(map(fits, states)) else None


def _attribute(text: str, records: Records) -> Leaf | None:
    """The field that "you are confirmed as a gold member" names, if it has that value."""
    if not (found := _KNOWN_AS.fullmatch(text)):
        return None
    for leaf in records.observed:
        value = fold(leaf.text).replace("_", " ")
        field = found["field"] or found["rest"].removeprefix(value).strip()
        is_named = len(field) > 3 and any(word.startswith(field) for word in leaf.key.lower().split("_"))
        if is_named and found["rest"] in (value, f"{value} {field}"):
            return leaf
    return None


def _option(text: str, records: Records) -> Leaf | None:
    """The field, such as `insurance: yes`, that says that the thing named was bought."""
    chosen = (leaf for leaf in records.observed if leaf.text.lower() in ("yes", "true"))
    named = (leaf for leaf in chosen if find_phrase(text, leaf.key.rpartition("_")[2]))
    return next(named, None) if _CHOSEN.search(text) else None


def _history(clause: Clause, records: Records) -> Leaf | None:
    text, context = clause.asserted, records.context
    if not has_booking(records):
        return None
    record = next(
        (leaf for leaf in records.observed if _BOOKING_FIELD.search(fold(_names(leaf)).replace("_", " "))),
        records.observed[0],
    )
    if _STANDING.search(text) or (_PAYMENT.search(text) and "payment" in records.field_names):
        return record
    if not _MADE.search(text):
        return None
    if _EARLIER.search(text):
        return record
    # `roles` checks that the date is the record's own. A future date is the day booked for.
    dates = (each for each in find_mentions(text, context.language, context.today) if each.kind == "date")
    today = context.today.isoformat() if context.today else "9999"
    dated = re.search(r"(?:ed|made|bought) (?:on|at)\b", text)
    return record if dated and any(each.readings and min(each.readings) <= today for each in dates) else None


def _names(leaf: Leaf) -> str:
    return " ".join((leaf.row.name, *leaf.path))
