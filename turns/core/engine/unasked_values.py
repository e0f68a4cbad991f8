"""Values that a `collect` step takes from words the customer has already given."""

from turns.core.contracts import events as e
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.menus import Description
from turns.core.engine.descriptions import record_picks
from turns.core.engine.names import Names
from turns.core.engine.picker import Bookkeeping, Picker
from turns.core.picks.answers import resolve_answer
from turns.core.picks.records import noun_of, words_about_a_part
from turns.core.playbook.address_changes import changed_address
from turns.core.playbook.steps import Collect
from turns.core.values.text import clauses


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
            events.append(e.Inform(scope=names.request.scope, slot=name, value=address, evidence=evidence))
        return Bookkeeping(events)
    return None


def named_parts(names: Names, step: Collect, index: int) -> Bookkeeping | None:
    """An optional pick gets the options that the request itself was made for, as in "cancel the kettle"."""
    playbook, request = names.playbook, names.request
    nouns = [noun_of(playbook.slots[filled]) for filled in record_picks(playbook, request.task).values()]
    for name in (name for group in step.groups for name in group):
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
