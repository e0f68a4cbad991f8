"""All that an agent's draft is validated against."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from turns.core.contracts.agent import AgentState, DoneWrite
from turns.core.contracts.articles import ArticleSource
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import WHOLE_MESSAGE, evidence_id
from turns.core.contracts.replies import Fact, FactSource, Part, Purpose
from turns.core.contracts.statuses import Phase
from turns.core.contracts.validation import ValidationContext
from turns.core.engine import needs
from turns.core.engine.agent.related_facts import ids_in, related_facts, subject_of
from turns.core.engine.articles import article_fact
from turns.core.engine.context import TurnContext
from turns.core.engine.facts import playbook_fact
from turns.core.engine.plan import locate
from turns.core.engine.validation_context import validation_context_for
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import show_value
from turns.core.validation.records import Records
from turns.core.validation.single_receipt import swaps_amounts

MAX_CUSTOMER_CHARACTERS = 8000

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_UNPLANNED = Part(purpose=Purpose.ANSWER, reason="", phrasings=())


@dataclass(frozen=True)
class DraftContext:
    """A fact's key is unique in `whole`, and starts with the evidence or the scope that it came from."""

    whole: ValidationContext
    # Newest first, each with its own facts. A sentence that reports an action must also pass with these.
    by_write: tuple[tuple[DoneWrite, Records], ...]
    lookups: Records
    policy: tuple[Fact, ...]
    sources: dict[str, ArticleSource]  # by the key of a passage's fact

    def for_sentence(self, sentence: str) -> Iterator[tuple[DoneWrite, ValidationContext]]:
        """Each write alone. Then, for "A and B are cancelled", those that the sentence names together."""
        for write, own in self.by_write:
            yield write, self._with_only([own])
        together = self._named_in(sentence) or self.by_write
        if len(together) > 1 and swaps_amounts(sentence, [own for _, own in together]):
            return
        # Across records only like writes add up, or a change of A would back "B was changed".
        is_one_record = len({subject_of(own) for _, own in together}) == 1
        if len(together) > 1 and is_one_record:
            yield together[0][0], self._with_only([own for _, own in together])
        for actions in () if is_one_record else dict.fromkeys(w.receipt.actions for w, _ in together):
            alike = [each for each in together if each[0].receipt.actions == actions]
            if len(alike) > 1:
                yield alike[0][0], self._with_only([own for _, own in alike])

    def for_details(self) -> ValidationContext:
        """For the list of details under a report, which may be about any of the writes."""
        return self._with_only([own for _, own in self.by_write])

    def _named_in(self, sentence: str) -> list[tuple[DoneWrite, Records]]:
        """By the id of their result, or else by one in their own description, as a refund is by its order."""
        by_result = [each for each in self.by_write if (code := subject_of(each[1])) and code in sentence]
        return by_result or [
            (write, own)
            for write, own in self.by_write
            if any(
                code.lstrip("#") in sentence
                for code in ids_in(Records(own.context.replace(facts=write.facts)))
            )
        ]

    def _with_only(self, writes: list[Records]) -> ValidationContext:
        facts = (fact for own in writes for fact in (*own.context.facts, *related_facts(own, self.lookups)))
        succeeded = tuple(action for own in writes for action in own.context.succeeded)
        return self.whole.replace(facts=(*facts, *self.policy), succeeded=succeeded)


def evidence_to_load(agent: AgentState) -> list[str]:
    """The observations that `draft_context` needs in the turn's context."""
    return [*(each.evidence for each in agent.lookups), *(each.receipt.evidence for each in agent.writes)]


def draft_context(context: TurnContext) -> DraftContext:
    """From receipts, the agent's lookups and searches, the customer's words and the playbook's policy.

    Of what the agent wrote, it has only values that were worked out from these. It has no lookup that a gate
    kept from the agent.
    """
    state, playbook, agent = context.state, context.playbook, context.state.agent
    assert agent
    base = validation_context_for(_UNPLANNED, state, playbook, context.today).replace(
        purpose=None, phrasings=()
    )
    policy = tuple(_policy_facts(playbook))
    passages = {f"{each.id}.passage": each for each in reversed(agent.passages)}
    by_write = tuple(
        (
            write,
            Records(base.replace(facts=tuple(_write_facts(context, write)), succeeded=write.receipt.actions)),
        )
        for write in reversed(agent.writes)
    )
    looked_up = tuple(
        fact for each in reversed(agent.lookups) for fact in _lookup_facts(context, each.evidence)
    )
    facts = (
        *(fact for _, own in by_write for fact in own.context.facts),
        *looked_up,
        *(fact.replace(key=f"stated {n}.{fact.key}") for n, fact in enumerate(agent.facts, 1)),
        *_summary_facts(context),
        *_customer_facts(context),
        *policy,
        *(fact.replace(key=f"sent {n}.{fact.key}") for n, fact in enumerate(agent.worked_out, 1)),
        *(article_fact(key, each.passage.text, each.id) for key, each in passages.items()),
        playbook_fact("today", context.today.isoformat()),
    )
    succeeded = tuple(dict.fromkeys(action for write, _ in by_write for action in write.receipt.actions))
    return DraftContext(
        base.replace(facts=facts, succeeded=succeeded),
        by_write,
        Records(base.replace(facts=looked_up)),
        policy,
        {key: each.passage.source for key, each in passages.items()},
    )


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


def _lookup_facts(context: TurnContext, ref: str) -> Iterator[Fact]:
    """With the day that was asked about, which a list of search results may not repeat."""
    yield from _result_facts(context, ref)
    observation = context.observations.get(ref)
    if observation and isinstance(observation.result, list):
        days = {name: value for name, value in observation.arguments.items() if _DAY.fullmatch(str(value))}
        yield from _fields(f"{ref}.asked", days, ref)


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
