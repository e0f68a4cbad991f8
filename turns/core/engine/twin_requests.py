"""Join two requests of one task for the same record, so that their lists go into one write."""

from turns.core.contracts import events as e
from turns.core.contracts.menus import picks_in
from turns.core.contracts.state import Request
from turns.core.contracts.statuses import Lifecycle
from turns.core.engine import state_machine
from turns.core.engine.names import Names
from turns.core.engine.picker import Bookkeeping
from turns.core.playbook.steps import Collect


def join_twin(names: Names, step: Collect, index: int) -> Bookkeeping | None:
    """Once both have their lists, the later request moves into the earlier one."""
    request, slots = names.request, names.playbook.slots
    lists = [name for group in step.groups for name in group if name in request.slots and slots[name].many]
    twins = (each for each in names.context.state.requests if lists and _is_twin(names, each, lists[0]))
    if (twin := next(twins, None)) is None:
        return None
    events: list[e.Event] = []
    for name, held in request.slots.items():
        before = twin.slots.get(name)
        if held.value is None or (before and before.value == held.value):
            continue
        value, evidence = held.value, held.evidence
        if before and before.value is not None:
            own = [pick.get("for", pick) for pick in picks_in(value)]
            value = [*(p for p in picks_in(before.value) if p.get("for", p) not in own), *picks_in(value)]
            evidence = tuple(dict.fromkeys((*before.evidence, *evidence)))
        events.append(e.Inform(scope=twin.scope, slot=name, value=value, evidence=evidence))
    events += [e.Describe(scope=twin.scope, description=each) for each in request.descriptions]
    closing = state_machine.close(request, Lifecycle.WITHDRAWN, "JOINED", index)
    return Bookkeeping([*events, *closing, e.Resume(scope=twin.scope)])


def _is_twin(names: Names, other: Request, listed: str) -> bool:
    request, slots = names.request, names.playbook.slots
    if other.task != request.task or int(other.scope[1:]) >= int(request.scope[1:]):
        return False
    if any(each.confirmation or each.attempt or each.call or each.floor for each in (request, other)):
        return False
    values = ({name: held.value for name, held in each.slots.items()} for each in (request, other))
    own, others = ({name: value for name, value in each.items() if value is not None} for each in values)
    single = [name for name in own.keys() & others.keys() if not (slots[name].many or slots[name].for_each)]
    is_same_record = any(slots[name].type == "id" for name in single)
    return listed in others and is_same_record and all(own[name] == others[name] for name in single)
