"""Apply the agent's events, and keep from other events what its drafts may state."""

from collections.abc import Iterable
from typing import assert_never

from turns.core.contracts import events as e
from turns.core.contracts.agent import CALL_REPLACED, AgentState, CallRef, DoneWrite, LookupRef, ProposedCall
from turns.core.contracts.replies import Fact, FactSource, Part, Purpose
from turns.core.contracts.state import Request, State
from turns.core.contracts.statuses import ControlMode, Lifecycle
from turns.core.engine.merge_request import open_request, with_request
from turns.core.engine.state_machine import is_asking

MAX_LOOKUPS = 16
MAX_WRITES = 8
MAX_FACTS = 12
MAX_PASSAGES = 6
MAX_INPUTS = 20  # in any list of input numbers or calls

# A refusal may repeat the agent's own arguments, which must not become facts that way.
_TRUSTED = (FactSource.OBSERVATION, FactSource.PLAYBOOK)


def apply_agent_event(state: State, event: e.AgentEvent) -> State:
    agent = state.agent or AgentState()
    match event:
        case e.StartAgent() | e.JoinCall():
            return state.replace(agent=agent)
        case e.OpenCall():
            return with_request(state, open_request(state, event.scope).replace(call=event.call))
        case e.BlockCall():
            request = open_request(state, event.scope)
            stopped = request.replace(call=request.call and _stopped(request.call, event))
            return with_request(state, stopped).replace(agent=_with_facts(agent, event.facts))
        case e.NotePassages():
            passages = (*agent.passages, *reversed(event.passages))[-MAX_PASSAGES:]
            return state.replace(agent=agent.replace(passages=passages))
        case e.ForgetCalls():
            return state.replace(agent=agent.replace(ended=()))
        case e.VetoDraft():
            return state.replace(agent=agent.replace(vetoes=agent.vetoes + 1))
        case e.SendDraft():
            # Warrant's open question is asked again, so that it is what the customer answers.
            requests = tuple(
                each.replace(remind=True) if is_asking(each) else each for each in state.requests
            )
            sent = agent.replace(vetoes=0, drafts=(*agent.drafts, event.input)[-MAX_INPUTS:])
            values = {fact.display: fact for fact in (*agent.worked_out, *event.worked_out)}
            sent = sent.replace(worked_out=tuple(values.values())[-MAX_FACTS:])
            return state.replace(agent=sent, requests=requests, unanswered=False, dropped=0)
    assert_never(event)


def note_event(state: State, agent: AgentState, event: e.Event) -> AgentState:
    """`state` is the one before the event."""
    match event:
        case e.Close():
            return _after_close(agent, open_request(state, event.scope), event)
        case e.QueuePart(part=Part(purpose=Purpose.SUCCESS)):
            return _after_success(agent, state.request(event.part.scope), event.part)
        case e.QueuePart(part=Part(purpose=Purpose.REPORT | Purpose.REFUSAL)):
            return _with_facts(agent, event.part.facts)
        case e.Contradict() if settled := state.disprovable.get(event.key):
            writes = tuple(each for each in agent.writes if each.receipt.evidence != settled.evidence)
            return agent.replace(writes=writes)
        case e.ChangeControl(mode=ControlMode.ASSISTANT):
            return agent.replace(vetoes=0)
    return agent


def _stopped(call: ProposedCall, event: e.BlockCall) -> ProposedCall:
    """With what the agent is told. The event keeps the gate's own code for staff."""
    if event.not_found_at is None:
        return call.replace(reasons=event.reasons, failed=event.failed)
    reason = event.reasons[0].replace(code="NOT_FOUND")
    return call.replace(reasons=(reason,), failed=event.not_found_at == call.step)


def _after_close(agent: AgentState, request: Request, event: e.Close) -> AgentState:
    call = request.call
    if call is None or call.reasons or event.reason == CALL_REPLACED:
        return agent
    if call.is_write:
        ended = (*agent.ended, CallRef(basis=call.basis, scope=request.scope))
        return agent.replace(ended=ended[-MAX_INPUTS:])
    if event.lifecycle is not Lifecycle.COMPLETED:
        return agent
    others = (each for each in agent.lookups if each.basis != call.basis)
    lookup = LookupRef(basis=call.basis, evidence=request.readings[call.step].evidence)
    return agent.replace(lookups=(*others, lookup)[-MAX_LOOKUPS:])


def _after_success(agent: AgentState, request: Request | None, part: Part) -> AgentState:
    if part.receipt is None or any(each.receipt == part.receipt for each in agent.writes):
        return agent
    facts = {fact.key: fact for fact in part.facts}
    if request and request.attempt:
        write = request.attempt.write
        facts |= {fact.key: fact for fact in write.facts}
        if write.amount:
            source = FactSource.COMMITTED_STATE
            facts["write.amount"] = Fact(key="write.amount", value=write.amount, display="", source=source)
    done = DoneWrite(
        scope=part.scope or "",
        basis=request.call.basis if request and request.call else None,
        receipt=part.receipt,
        facts=tuple(fact for fact in facts.values() if fact.source is not FactSource.GENERATED),
    )
    return agent.replace(writes=(*agent.writes, done)[-MAX_WRITES:])


def _with_facts(agent: AgentState, facts: Iterable[Fact]) -> AgentState:
    new = [fact for fact in facts if fact.source in _TRUSTED]
    kept = (old for old in agent.facts if all((old.key, old.value) != (n.key, n.value) for n in new))
    return agent.replace(facts=(*kept, *new)[-MAX_FACTS:])
