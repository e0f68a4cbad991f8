"""All that an agent's draft is validated against."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from turns.core.contracts.agent import AgentState, DoneWrite
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import WHOLE_MESSAGE, evidence_id
from turns.core.contracts.replies import Fact, FactSource, Part, Purpose
from turns.core.contracts.statuses import Phase
from turns.core.contracts.validation import ValidationContext
from turns.core.engine import needs
from turns.core.engine.context import TurnContext
from turns.core.engine.facts import playbook_fact
from turns.core.engine.plan import locate
from turns.core.engine.validation_context import validation_context_for
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import show_value

MAX_CUSTOMER_CHARACTERS = 8000

_UNPLANNED = Part(purpose=Purpose.ANSWER, reason="", phrasings=())


@dataclass(frozen=True)
class DraftContext:
    """A fact's key is unique in `whole`, and starts with the evidence or the scope that it came from."""

    whole: ValidationContext
    # Newest first. A sentence that reports an action must also pass in one of these.
    by_write: tuple[tuple[DoneWrite, ValidationContext], ...]


def evidence_to_load(agent: AgentState) -> list[str]:
    """The observations that `draft_context` needs in the turn's context."""
    return [*(each.evidence for each in agent.lookups), *(each.receipt.evidence for each in agent.writes)]


def draft_context(context: TurnContext) -> DraftContext:
    """From receipts, the agent's lookups, the customer's words and the playbook's policy.

    Nothing that the agent wrote is in it, and no lookup that a gate kept from the agent.
    """
    state, playbook, agent = context.state, context.playbook, context.state.agent
    assert agent
    base = validation_context_for(_UNPLANNED, state, playbook, context.today).replace(
        purpose=None, phrasings=()
    )
    policy = tuple(_policy_facts(playbook))
    by_write = tuple(
        (write, base.replace(facts=(*_write_facts(context, write), *policy), succeeded=write.receipt.actions))
        for write in reversed(agent.writes)
    )
    facts = (
        *(fact for write, _ in by_write for fact in _write_facts(context, write)),
        *(fact for lookup in reversed(agent.lookups) for fact in _result_facts(context, lookup.evidence)),
        *(fact.replace(key=f"stated {n}.{fact.key}") for n, fact in enumerate(agent.facts, 1)),
        *_summary_facts(context),
        *_customer_facts(context),
        *policy,
    )
    succeeded = tuple(dict.fromkeys(action for write, _ in by_write for action in write.receipt.actions))
    return DraftContext(base.replace(facts=facts, succeeded=succeeded), by_write)


def _policy_facts(playbook: Playbook) -> Iterator[Fact]:
    if playbook.policy:
        yield playbook_fact("policy", playbook.policy)
    yield from (
        playbook_fact(f"answer.{name}", " ".join(each.say)) for name, each in playbook.answers.items()
    )
    yield from (
        playbook_fact(f"fact.{name}", fact.text) for name, fact in playbook.facts.items() if fact.text
    )


def _write_facts(context: TurnContext, write: DoneWrite) -> Iterator[Fact]:
    ref = write.receipt.evidence
    yield from _under(write.scope, write.facts)
    yield from _result_facts(context, ref)
    # A write that a person settled has no observation.
    if observation := context.observations.get(ref):
        yield from _fields(f"{ref}.sent", observation.arguments, ref)


def _result_facts(context: TurnContext, ref: str) -> Iterator[Fact]:
    if observation := context.observations.get(ref):
        result = observation.result
        yield from _fields(ref, result if isinstance(result, dict) else {"result": result}, ref)


def _fields(prefix: str, record: dict[str, Value], ref: str) -> Iterator[Fact]:
    for name, value in record.items():
        display = value if isinstance(value, str) else ""
        source = FactSource.OBSERVATION
        yield Fact(key=f"{prefix}.{name}", value=value, display=display, source=source, evidence=(ref,))


def _summary_facts(context: TurnContext) -> Iterator[Fact]:
    """What Warrant has shown the customer about writes that are still open."""
    for request in context.state.requests:
        if consented := request.attempt or request.approval:
            yield from _under(request.scope, consented.write.facts)
        elif request.phase is Phase.CONFIRMING:
            need = locate(context, request).need
            yield from _under(
                request.scope, need.question.facts if isinstance(need, needs.NeedsConfirmation) else ()
            )


def _under(scope: str, facts: Iterable[Fact]) -> Iterator[Fact]:
    return (f.replace(key=f"{scope}.{f.key}") for f in facts if f.source is not FactSource.GENERATED)


def _customer_facts(context: TurnContext) -> Iterator[Fact]:
    playbook, room = context.playbook, MAX_CUSTOMER_CHARACTERS
    for name, slot in context.state.slots.items():
        if slot.vouched and name in playbook.slots:
            display, source = (
                show_value(playbook.slots[name], slot.value, playbook),
                FactSource.COMMITTED_STATE,
            )
            yield Fact(
                key=f"identity.{name}",
                value=slot.value,
                display=display,
                source=source,
                evidence=slot.evidence,
            )
    for message in reversed(context.load_messages()):
        if (room := room - len(message.text)) >= 0:
            ref, text = evidence_id(message.input, WHOLE_MESSAGE), message.text
            yield Fact(
                key=f"{ref}.words", value=text, display=text, source=FactSource.EVIDENCE, evidence=(ref,)
            )
