"""Join two requests of one task for the same record, so that they make one write."""

from turns.core.contracts import events as e
from turns.core.contracts.menus import picks_in
from turns.core.contracts.state import Request
from turns.core.contracts.statuses import Lifecycle
from turns.core.engine import state_machine
from turns.core.engine.names import Names
from turns.core.engine.picker import Bookkeeping
from turns.core.playbook.steps import Change, Collect


def join_twin(names: Names, step: Collect, index: int) -> Bookkeeping | None:
    """Once both have their lists, or the later one has all its values, it moves into the earlier one."""
    request, slots = names.request, names.playbook.slots
    lists = [name for name in step.names if name in request.slots and slots[name].many]
    if not (lists or _can_be_done_once(names, index)):
        return None
    twins = (each for each in names.context.state.requests if _is_twin(names, each, lists))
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


def _can_be_done_once(names: Names, index: int) -> bool:
    """Whether a second write with the same values would add nothing. Two equal refunds do add up."""
    playbook, task = names.playbook, names.request.task
    rest = playbook.plans[task][index + 1 :]
    adds_up = any(playbook.slots[name].type in ("money", "number") for name in playbook.task_slots[task])
    is_complete = not any(isinstance(step, Collect) for step in rest)
    return is_complete and not adds_up and any(isinstance(step, Change) for step in rest)


def _is_twin(names: Names, other: Request, lists: list[str]) -> bool:
    request, slots = names.request, names.playbook.slots
    if other.task != request.task or other.number >= request.number:
        return False
    if any(each.confirmation or each.attempt or each.call or each.floor for each in (request, other)):
        return False
    values = ({name: held.value for name, held in each.slots.items()} for each in (request, other))
    own, others = ({name: value for name, value in each.items() if value is not None} for each in values)
    single = [name for name in own.keys() & others.keys() if not (slots[name].many or slots[name].for_each)]
    is_same_record = any(slots[name].type == "id" for name in single)
    is_ready = lists[0] in others if lists else not other.stop and others.keys() <= own.keys()
    return is_ready and is_same_record and all(own[name] == others[name] for name in single)
