"""Sample facts and state, so that a template can be validated without a conversation."""

from datetime import date

from turns.core.contracts.replies import Fact, FactSource, Receipt
from turns.core.contracts.state import Request, SlotState, State
from turns.core.contracts.statuses import SlotStatus, StepStatus
from turns.core.engine.facts import playbook_fact
from turns.core.lint.names import Namespace
from turns.core.playbook.built_in_names import EACH, THIS
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Change

TODAY = date(2031, 3, 5)
SCOPE = "sample"

# Unusual on purpose: a sample must not happen to equal a value that the author typed.
_VALUES = {
    "money": "8317.29",
    "number": "8317",
    "date": "2031-08-17",
    "time": "03:17",
    "email": "qx@sample.invalid",
    "id": "QX8317",
}
_OTHER = "qx"


def sample_fact(path: str, names: Namespace) -> Fact:
    playbook = names.playbook
    name = path.partition(".")[0]
    declared = playbook.slots.get(name) or playbook.facts.get(name)
    value = _VALUES.get(declared.type, _OTHER) if declared else _OTHER
    if name == "today":
        value = TODAY.isoformat()
    if name in playbook.facts and (text := playbook.facts[name].text):
        return fixed_fact(path, text)
    observed = any(need.name in (*names.results, THIS, EACH) for need in names.needs(name))
    # A value may have arrived in this very turn, so nothing here counts as saved.
    source = FactSource.OBSERVATION if observed else FactSource.CANDIDATE_STATE
    return Fact(key=path, value=value, display=value, source=source, evidence=(SCOPE,))


def fixed_fact(key: str, text: str = _OTHER) -> Fact:
    return playbook_fact(key, text)


def sample_receipt(playbook: Playbook, task: str, step: Change) -> Receipt:
    does = playbook.tools[step.write].does
    return Receipt(actions=(step.write, task, *does), evidence=SCOPE, confirmation=SCOPE)


def sample_state(playbook: Playbook, task: str | None, declined: tuple[str, ...] = ()) -> State:
    if task is None:
        return State(conversation=SCOPE)
    slots: dict[str, dict[str, SlotState]] = {"request": {}, "conversation": {}}
    for name in declined:
        if slot := playbook.slots.get(name):
            slots[slot.scope][name] = SlotState(status=SlotStatus.DECLINED)
    steps = (StepStatus.PENDING,) * len(playbook.plans[task])
    request = Request(scope=SCOPE, task=task, steps=steps, slots=slots["request"])
    return State(conversation=SCOPE, slots=slots["conversation"], requests=(request,))
