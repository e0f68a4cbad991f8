"""The fixed details on an approval's card, read from the records of the turn that proposed it."""

from dataclasses import dataclass

from approvals.display import show, shown
from approvals.sources import Source, sources_of
from turns.core.contracts.actions import ConditionResult
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.menus import picks_in
from turns.core.contracts.state import UNKNOWN_SLOT, Request, SlotState, Write
from turns.core.engine.channel_identity import is_vouched
from turns.core.engine.identity import is_proven
from turns.core.playbook.model import Playbook
from turns.store.models import ApprovalRecord, Message, Trace, Version
from turns.store.playbooks import playbook_of


@dataclass(frozen=True)
class Line:
    label: str
    value: str
    sources: tuple[Source, ...] = ()


@dataclass(frozen=True)
class CardDetails:
    condition: ConditionResult | None
    condition_values: list[Line]
    unverified: list[Line]  # what the rules have only the customer's word for
    arguments: list[Line]
    identity: list[Line]
    vouched: bool
    proven: bool  # by a one-time code
    summary: Message | None
    confirmation: Source | None


def card_details_of(record: ApprovalRecord) -> CardDetails:
    playbook, write = playbook_of(record.playbook_id), record.approval.write
    state = Version.objects.get(conversation_id=record.conversation_id, number=record.version).state
    request = state.request(record.scope)
    confirmation = request.confirmation.evidence if request and request.confirmation else None
    slots = state.slots | (request.slots if request else {})
    identity = {name: slots[name] for name in playbook.identity if name in slots and slots[name].value}

    ids = [ref for argument in write.arguments.values() for ref in argument.evidence]
    ids += [ref for slot in identity.values() for ref in slot.evidence]
    stated = {name: slots.get(name, UNKNOWN_SLOT) for name in record.approval.unverified}
    ids += [ref for slot in stated.values() for ref in slot.evidence]
    sources = sources_of(record.conversation_id, [*ids, confirmation] if confirmation else ids)
    condition = condition_of(record, record.approval.rule)

    def line(name: str, value: str, slot: SlotState) -> Line:
        return Line(playbook.label_of(name), value, tuple(sources[ref] for ref in slot.evidence))

    return CardDetails(
        condition=condition,
        condition_values=condition_values(condition, playbook),
        unverified=[line(name, shown(playbook, name, slot.value), slot) for name, slot in stated.items()],
        arguments=argument_lines(write, playbook, sources, request),
        identity=[line(name, show(slot.value, "text", playbook), slot) for name, slot in identity.items()],
        vouched=is_vouched(state, playbook),
        proven=any(is_proven(state, name) for name in identity),
        summary=_summary(record.conversation_id, input_number_of(confirmation)) if confirmation else None,
        confirmation=sources[confirmation] if confirmation else None,
    )


def argument_lines(
    write: Write, playbook: Playbook, sources: dict[str, Source], request: Request | None
) -> list[Line]:
    parameters = playbook.tools[write.tool].arguments
    slots = request.slots if request else {}
    picks = (slot.value for name, slot in slots.items() if playbook.slots[name].type == "pick")
    labels = {str(pick["id"]): pick["label"] for value in picks for pick in picks_in(value)}
    return [
        Line(
            playbook.label_of(name),
            _with_labels(argument.value, labels) or show(argument.value, parameters[name].type, playbook),
            tuple(sources[ref] for ref in argument.evidence),
        )
        for name, argument in write.arguments.items()
    ]


def _with_labels(value: Value, labels: dict[str, str]) -> str:
    """Ids that the customer picked, each with the label that they read. Empty for any other value."""
    ids = [str(each) for each in (value if isinstance(value, list) else [value])]
    if not all(each in labels for each in ids):
        return ""
    return "; ".join(labels[each] if each in labels[each] else f"{labels[each]} · {each}" for each in ids)


def _type_of(name: str, playbook: Playbook) -> str:
    declared = playbook.slots.get(name) or playbook.facts.get(name)
    return declared.type if declared else "money" if name == "running_total" else "text"


def condition_values(condition: ConditionResult | None, playbook: Playbook) -> list[Line]:
    return [
        Line(playbook.label_of(name), show(value, _type_of(name, playbook), playbook))
        for name, value in (condition.saw if condition else {}).items()
    ]


def condition_of(record: ApprovalRecord, code: str) -> ConditionResult | None:
    trace = Trace.objects.filter(conversation_id=record.conversation_id, version=record.version).first()
    conditions = [
        condition
        for each in (trace.stages.passes if trace else ())
        for verdict in each.verdicts
        if verdict.scope == record.scope
        for condition in verdict.conditions
        if condition.code == code
    ]
    return conditions[-1] if conditions else None


def _summary(conversation_id: str, confirming_input: int) -> Message | None:
    """The reply that asked for confirmation. It may not be the last reply before the customer's yes."""
    versions = Version.objects.filter(conversation_id=conversation_id, input__lt=confirming_input)
    before = versions.order_by("-number").first()
    if before is None or before.state.asked is None:
        return None
    replies = Message.objects.filter(conversation_id=conversation_id, role=Message.Role.ASSISTANT)
    return replies.filter(input=before.state.asked.since).first()
