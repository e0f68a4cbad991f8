"""Turn an agent's call or draft into events, or refuse it."""

from collections.abc import Iterator, Mapping

from turns.core.contracts import events as e
from turns.core.contracts.agent import ProposedCall, call_id
from turns.core.contracts.base import Value, digest
from turns.core.contracts.evidence import InputEvidence
from turns.core.contracts.inputs import AgentCall, AgentDraft, Refusal
from turns.core.contracts.state import UNKNOWN_SLOT, State
from turns.core.contracts.statuses import ControlMode
from turns.core.engine import control
from turns.core.engine.agent.arguments import checked_arguments, comparable, slot_values
from turns.core.engine.agent.articles import events_for_search
from turns.core.engine.arguments import ArgumentError
from turns.core.engine.channel_identity import is_locked_by_channel
from turns.core.engine.context import TurnContext
from turns.core.engine.corrections import too_many_requests
from turns.core.engine.identity import needs_proof
from turns.core.engine.moves import InputEvents, refuse
from turns.core.playbook.agent_tools import HAND_OVER_TOOL, SEARCH_TOOL, AgentTool, agent_tool, agent_tools
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Lookup
from turns.core.reasons.agents import AgentReason
from turns.core.values.text import fold

_PERSON_IN_CONTROL = Refusal(code="PERSON_IN_CONTROL", why=AgentReason.PERSON_IN_CONTROL())


def events_for_agent(context: TurnContext, proposal: AgentCall | AgentDraft, evidence: str) -> InputEvents:
    if context.state.agent is None:
        return refuse("NOT_AN_AGENTS", AgentReason.NOT_AN_AGENTS())
    if isinstance(proposal, AgentCall):
        taken = _call_events(context, proposal, evidence)
    else:
        taken = InputEvents(
            refusal=_PERSON_IN_CONTROL if context.state.control is ControlMode.PERSON else None
        )
    taken.evidence += [] if taken.refusal else [InputEvidence(kind="agent", id=evidence)]
    return taken


def is_identity_locked(state: State, playbook: Playbook, slot: str) -> bool:
    return slot in playbook.identity and (
        bool(state.identified) or is_locked_by_channel(state, playbook, slot)
    )


def _call_events(context: TurnContext, call: AgentCall, evidence: str) -> InputEvents:
    state, playbook = context.state, context.playbook
    if (tool := agent_tool(playbook, call.tool)) is None:
        if call.tool == HAND_OVER_TOOL:
            return InputEvents(control.hand_over(state, playbook, "AGENT_ASKED", evidence))
        if call.tool == SEARCH_TOOL:
            is_persons = state.control is ControlMode.PERSON
            return InputEvents(refusal=_PERSON_IN_CONTROL) if is_persons else events_for_search(context, call)
        tools = ", ".join(dict.fromkeys([*agent_tools(playbook), HAND_OVER_TOOL]))
        return refuse("NO_POLICY", AgentReason.NO_POLICY(tool=call.tool, tools=tools))
    try:
        arguments = checked_arguments(playbook, tool, call.arguments)
        values = slot_values(playbook, tool, arguments, context.today)
    except ArgumentError as error:
        return refuse("INVALID_ARGUMENTS", str(error))

    others = {name: value for name, value in arguments.items() if name not in (*tool.bindings, *tool.extras)}
    proposed = ProposedCall(
        id=call_id(context.input),
        tool=tool.name,
        arguments=arguments,
        basis=digest(tool.name, values, comparable(others)),
        evidence=evidence,
        is_write=playbook.tools[tool.name].effect == "write",
        step=tool.step,
        last=tool.last,
        computed=tuple(name for name in tool.compared if arguments[name] is not None),
    )
    if scope := _same_call(state, proposed.basis):
        return InputEvents([e.JoinCall(scope=scope)])
    if refusal := _refusal(context, proposed, values):
        return InputEvents(refusal=refusal)
    scope = state.next_scope
    return InputEvents(
        [
            e.Open(scope=scope, task=tool.task, steps=len(playbook.plans[tool.task]), evidence=evidence),
            e.OpenCall(scope=scope, call=proposed),
            *_slot_events(context, scope, _without_other_identity(context, tool, values), evidence),
        ]
    )


def _same_call(state: State, basis: str) -> str | None:
    assert state.agent
    scopes = [request.scope for request in state.requests if request.call and request.call.basis == basis]
    scopes += [ended.scope for ended in reversed(state.agent.ended) if ended.basis == basis]
    return next(iter(scopes), None)


def _refusal(context: TurnContext, call: ProposedCall, values: Mapping[str, Value]) -> Refusal | None:
    state, playbook = context.state, context.playbook
    if state.control is ControlMode.PERSON:
        return _PERSON_IN_CONTROL
    for name in playbook.identity:
        value, label = values.get(name), playbook.slots[name].label
        if value is None or _is_held(state, name, value):
            continue
        if is_identity_locked(state, playbook, name):
            return Refusal(code="ONE_CUSTOMER", why=AgentReason.ONE_CUSTOMER(slot=label))
        if needs_proof(playbook) and not _was_said(context, value):
            return Refusal(
                code="NOT_THE_CUSTOMERS_WORDS", why=AgentReason.NOT_THE_CUSTOMERS_WORDS(slot=label)
            )
    # Waiting writes must leave room for a read.
    return too_many_requests(state, closing=-1 if call.is_write else 0)


def _is_held(state: State, slot: str, value: Value) -> bool:
    held = state.slots.get(slot, UNKNOWN_SLOT).value
    return held is not None and [*map(fold, _texts(held))] == [*map(fold, _texts(value))]


def _was_said(context: TurnContext, value: Value) -> bool:
    """Otherwise the agent could open any account, or have codes sent to anyone."""
    said = [_letters(message.text) for message in context.load_messages()]
    return all(any(_letters(text) in message for message in said) for text in _texts(value))


def _texts(value: Value) -> list[str]:
    return [str(value[key]) for key in sorted(value)] if isinstance(value, dict) else [str(value)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _without_other_identity(
    context: TurnContext, tool: AgentTool, values: dict[str, Value]
) -> dict[str, Value]:
    """A call that identifies the customer one way sets aside what was typed for another."""
    step = context.playbook.plans[tool.task][tool.step]
    is_identifying = isinstance(step, Lookup) and step.identifies
    return {**dict.fromkeys(context.playbook.identity), **values} if is_identifying else values


def _slot_events(
    context: TurnContext, scope: str, values: Mapping[str, Value], evidence: str
) -> Iterator[e.Event]:
    state, playbook = context.state, context.playbook
    for name, value in values.items():
        is_shared = playbook.slots[name].scope == "conversation"
        held = state.slots.get(name, UNKNOWN_SLOT).value if is_shared else None
        if value == held or (is_shared and is_identity_locked(state, playbook, name)):
            continue
        if value is None:
            yield e.RefuseValue(slot=name, value=held, reason="REPLACED")
        else:
            owner = None if is_shared else scope
            yield e.Inform(scope=owner, slot=name, value=value, evidence=(evidence,), by_agent=True)
