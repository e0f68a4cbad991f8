"""Build the validation context for one reply part."""

from datetime import date

from turns.core.contracts.replies import FactSource, Part, Purpose, WordingMode
from turns.core.contracts.state import State
from turns.core.contracts.statuses import SlotStatus
from turns.core.contracts.validation import ValidationContext
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Change


def validation_context_for(part: Part, state: State, playbook: Playbook, today: date) -> ValidationContext:
    request = state.request(part.scope)
    slots = {**state.slots, **(request.slots if request else {})}
    closed = {name for name, slot in slots.items() if slot.status is SlotStatus.DECLINED}
    # A pick and the slot that it fills go by the same words, so declining one leaves the other open.
    for pair in ({name, slot.fills} for name, slot in playbook.slots.items() if slot.fills):
        if part.subject in pair - closed or any(slots[n].value is not None for n in pair & slots.keys()):
            closed -= pair
    closed |= {name for name, permission in state.permissions.items() if not permission.granted}
    if (
        state.customer
        and part.mode is WordingMode.FIXED
        and part.purpose in (Purpose.SUCCESS, Purpose.REPORT)
    ):
        # A customer identified another way may still be told that an e-mail will come.
        closed -= set(playbook.identity)
    if part.reason == "CODE_SENT":
        closed -= set(playbook.identity)  # it says where to look, and asks for no address
    topics = playbook.topics
    code_names = (
        part.reason,
        *part.gates,
        *playbook.slots,
        *playbook.facts,
        *playbook.tasks,
        *playbook.tools,
    )
    return ValidationContext(
        language=playbook.language,
        today=today,
        purpose=part.purpose,
        facts=tuple(fact for fact in part.facts if fact.source is not FactSource.GENERATED),
        phrasings=(*part.phrasings, *playbook.wording.courtesies),
        generated=tuple(fact.display for fact in part.facts if fact.source is FactSource.GENERATED),
        succeeded=part.receipt.actions if part.receipt else (),
        planned=_actions_of(request.task, playbook) if request else (),
        asking=next((topic for topic in topics if topic.name == part.subject), None),
        declined=tuple(topic for topic in topics if topic.name in closed),
        other_topics=tuple(topic for topic in topics if topic.name != part.subject),
        # A one-word name such as "email" is also an ordinary word.
        internals=tuple(name for name in code_names if "_" in name),
    )


def _actions_of(task: str, playbook: Playbook) -> tuple[str, ...]:
    writes = [step.write for step in playbook.plans.get(task, ()) if isinstance(step, Change)]
    does = (action for name in writes if name in playbook.tools for action in playbook.tools[name].does)
    return (task, *writes, *does) if writes else ()
