"""Values that a `collect` step takes from words the customer has already given."""

import re

from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.menus import Description, picks_in
from turns.core.engine.descriptions import record_picks, says_more
from turns.core.engine.names import Names
from turns.core.engine.picker import Bookkeeping, Picker
from turns.core.picks.answers import resolve_answer
from turns.core.picks.destinations import destinations_in
from turns.core.picks.records import noun_of, words_about_a_part
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.core.playbook.steps import Collect
from turns.core.values.address_changes import changed_address
from turns.core.values.text import clauses

_DWELLING = re.compile(r"\b(?:place|house|apartment)\b")
_ELSEWHERE = re.compile(r"\b(?:an)?other\b|\b(?:previous|earlier|past|recent|file|already)\b")
_ON_FILE = re.compile(r"\b(?:on|in|from|of) (?:one of )?(?:my|the|an?|another|file)\b")


def changed_in_part(names: Names, step: Collect) -> Bookkeeping | None:
    """Apply "make it suite 641" to the address given so far, or else to the current one."""
    for name, source in step.current.items():
        said = next((d for d in names.request.descriptions if d.slot == name and name not in d.tried), None)
        if said is None:
            continue
        base = names.get(name) if names.get(name).value else names.evaluate(source)
        events = [_tried(names, said, name)]
        if isinstance(base.value, dict) and (address := changed_address(base.value, said.words)):
            evidence = tuple(dict.fromkeys((said.evidence, *base.evidence)))
            events.append(
                e.Inform(scope=names.request.scope, slot=name, value=address, evidence=evidence, recall=True)
            )
        return Bookkeeping(events)
    return None


def known_address(names: Names, step: Collect, index: int) -> Bookkeeping | None:
    """The address on file that the request points at, or else the one given for another request.

    Neither may be the address that is being changed.
    """
    playbook, request, state = names.playbook, names.request, names.context.state
    for name, source in step.current.items():
        if name in request.slots:
            continue
        current = _as_address(names, name, names.evaluate(source).value)
        pick = next((p for p in step.names if playbook.slots[p].fills == name), None)
        pointing = [
            (said, said.words[slice(*span)])
            for said in request.descriptions
            for span in destinations_in(said.words)
        ]
        for said, words in reversed(pointing):
            if pick and name not in said.tried:
                picker = Picker(names, pick, index)
                if address := _pointed_at(picker, words, current):
                    evidence = (said.evidence, *picker.lookup_evidence())
                    found = e.Inform(
                        scope=request.scope, slot=name, value=address, evidence=evidence, recall=True
                    )
                    return Bookkeeping([*(_tried(names, each, name) for each, _ in pointing), found])
        recent = state.recent.get(name)
        is_specific = any(says_more(playbook, request.task, words) for _, words in pointing)
        # Only when its turn comes, since the other request's address may yet be corrected.
        if (
            recent
            and recent.value != current
            and not is_specific
            and request.scope == state.requests[-1].scope
        ):
            evidence = recent.evidence
            return Bookkeeping(
                [e.Inform(scope=request.scope, slot=name, value=recent.value, evidence=evidence)]
            )
    return None


def _pointed_at(picker: Picker, words: str, current: Value) -> Value:
    names, (menu,) = picker.names, picker.menus()
    name = picker.slot.fills or ""
    others = [each.id for each in menu.options if _as_address(names, name, each.id) not in (None, current)]
    answer = resolve_answer(
        names.playbook, picker.name, (menu,), None, _DWELLING.sub("one", words), asked=False
    )
    named = [pick["id"] for pick in picks_in(answer.value)] if answer else []
    if answer and not answer.settled and not answer.unknown:
        named = [menu.options[at].id for at in answer.menus[0].listed] if _ON_FILE.search(words) else []
    elif (
        not answer
        and _ON_FILE.search(words)
        and not says_more(names.playbook, names.request.task, _ELSEWHERE.sub("", words))
    ):
        named = others
    fitting = [each for each in named if each in others]
    return _as_address(names, name, fitting[0]) if len(fitting) == 1 else None


def _as_address(names: Names, slot: str, value: Value) -> Value:
    try:
        return parse_value(names.playbook.slots[slot], value, names.playbook, names.context.today)
    except BadValue:
        return None


def named_parts(names: Names, step: Collect, index: int) -> Bookkeeping | None:
    """An optional pick gets the options that the request itself was made for, as in "cancel the kettle"."""
    playbook, request = names.playbook, names.request
    nouns = [noun_of(playbook.slots[filled]) for filled in record_picks(playbook, request.task).values()]
    for name in step.names:
        said = next((each for each in request.descriptions if each.slot in (None, name)), None)
        if said is None or name in said.tried or names.slot(name).value is not None:
            continue
        if input_number_of(said.evidence) != input_number_of(request.evidence or said.evidence):
            continue  # "I no longer need the kettle" only gives the reason
        words, menus = words_about_a_part(said.words, nouns), Picker(names, name, index).menus()
        first = words[: next((end for _, end in clauses(words)), 0)]
        events = [_tried(names, said, name)]
        if resolve_answer(playbook, name, menus, None, first, asked=False):
            answer = resolve_answer(playbook, name, menus, None, words, asked=False)
            if answer and answer.value:
                evidence = (said.evidence,)
                events.append(e.Inform(scope=request.scope, slot=name, value=answer.value, evidence=evidence))
        return Bookkeeping(events)
    return None


def _tried(names: Names, said: Description, slot: str) -> e.Event:
    return e.Describe(scope=names.request.scope, description=said.replace(tried=(*said.tried, slot)))
