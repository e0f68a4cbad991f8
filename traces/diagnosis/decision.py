"""Cross-checks of the policy and the gates."""

from collections.abc import Iterator
from itertools import zip_longest

from django.utils.translation import gettext as _

from traces.descriptions import describe_action, describe_event, describe_reason, readable, show
from traces.diagnosis.comparison import compare
from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import ProcessedInput, SentenceRecords
from traces.diagnosis.report import CheckOrQuestion, CrossCheck, Question, QuestionDetail
from turns.core.contracts import events as e
from turns.core.contracts.actions import Action, GateVerdict, Read, Reply, Wait
from turns.core.contracts.agent import AGENT_DRAFT
from turns.core.contracts.base import Value
from turns.core.contracts.inputs import CustomerMessage
from turns.core.contracts.replies import Fact, Part
from turns.core.contracts.trace import Pass, Result
from turns.core.engine.decide import decide
from turns.core.replies.templates import fill
from turns.store.models import Trace


def check_engine(records: SentenceRecords) -> Iterator[CheckOrQuestion]:
    for processed in records.processed:
        for record in _engine_passes(processed):
            yield from _recheck_decision(processed, record)
    if records.last.trace.result == Result.PARKED:
        note = _(
            "Warrant kept crashing on this input and stopped retrying. The turn shows the stage that crashed."
        )
        yield CrossCheck(
            _crashed_layer(records.last), _engine_title(), "differs", note, turn=records.last.trace.turn
        )
    if records.part.reason != AGENT_DRAFT:
        yield from _ask_about_policy(records.part)
    yield from _ask_about_gates(records)


def _crashed_layer(parked: ProcessedInput) -> Layer:
    """The layer after the last one whose output is in the crash's trace."""
    own = Trace.objects.filter(conversation_id=parked.trace.conversation_id, input=parked.trace.input)
    crash = own.filter(result=Result.CRASHED).order_by("id").last()
    if crash is None:
        return Layer.POLICY
    stages = crash.stages
    if not stages.understand_microseconds:
        is_unread = isinstance(parked.arrival.payload, CustomerMessage) and stages.understanding is None
        return Layer.EXTRACTION if is_unread else Layer.MERGE
    last = stages.passes[-1] if stages.passes else None
    if last and isinstance(last.action, Read) and last.observed is None:
        return Layer.EXECUTION
    return Layer.POLICY


def check_facts(records: SentenceRecords) -> Iterator[CheckOrQuestion]:
    """Compare each fact with the evidence that it cites, without using the engine's code."""
    title = _("Compare the facts with the state and observations that they cite")
    # An agent's part keeps only the words that each fact backed.
    for fact in records.part.facts if records.part.reason != AGENT_DRAFT else ():
        if not (cited := _cited_values(records, fact)):
            continue
        if fact.value in cited:
            yield CrossCheck(Layer.POLICY, title, "agrees")
        else:
            stored, found = (_format_pair(fact.key, value) for value in (fact.value, cited[-1]))
            yield CrossCheck(Layer.POLICY, title, "differs", "", (stored,), (found,))


def _engine_title() -> str:
    return _("Rerun the engine on the stored state, playbook version and observations")


def _engine_passes(processed: ProcessedInput) -> Iterator[Pass]:
    """Skip a hand-over after a veto or crash: the runner made it, so there is no decision to repeat."""
    for record in processed.stages.passes if processed.trace.result == Result.COMMITTED else ():
        if record.action and record.action.reason == AGENT_DRAFT:
            return  # the agent's choice, not the engine's
        yield record
        if isinstance(record.action, Reply | Wait):
            return


def _recheck_decision(processed: ProcessedInput, record: Pass) -> Iterator[CrossCheck]:
    decision = decide(processed.context(record.events[0]))
    title = _("Evaluate the gates again")
    # Stop at the first difference: after it, the two runs no longer have the same input.
    for stored, recomputed in zip_longest(record.verdicts, decision.verdicts):
        if _gate_position(stored) != _gate_position(recomputed):
            break
        check = compare(Layer.GATE, title, processed, [stored], [recomputed], _describe_verdict)
        yield check
        if check.result == "differs":
            note = _("A gate differed first, so the rest of that pass cannot be compared.")
            yield CrossCheck(Layer.POLICY, _engine_title(), "unchecked", note)
            return
    # The stored events include those that the runner added when it executed the action.
    events = [
        x
        for x in processed.events[slice(*record.events)]
        if not isinstance(x, e.Observe | e.RecordResourceState)
    ]
    then: list[e.Event | Action] = [*events, *filter(None, [record.action])]
    now: list[e.Event | Action] = [*decision.events, *filter(None, [decision.action])]
    yield compare(Layer.POLICY, _engine_title(), processed, then, now, _describe_output)


def _gate_position(verdict: GateVerdict | None) -> object:
    return verdict and (verdict.scope, verdict.step, verdict.kind)


def _format_pair(name: str, value: Value) -> str:
    return f"{name} = {show(value)}"


def _describe_verdict(verdict: GateVerdict) -> str:
    saw = {name: value for condition in verdict.conditions for name, value in condition.saw.items()}
    blocked = _("Needs approval: %(rule)s.") if verdict.kind == "approval" else _("Blocked: %(rule)s.")
    outcome = _("Passed.") if verdict.verdict == "PASS" else blocked % {"rule": readable(verdict.reason)}
    return f"{outcome} {', '.join(_format_pair(*each) for each in saw.items())}".strip()


def _template_text(part: Part) -> str:
    return fill(part.phrasings[0], part.facts).text


def _describe_output(output: e.Event | Action) -> str:
    if isinstance(output, Reply):
        return f"{describe_action(output)} “{' '.join(map(_template_text, output.parts))}”"
    if isinstance(output, e.QueuePart):
        return f"{describe_event(output)} “{_template_text(output.part)}”"
    if hasattr(output, "base_version"):
        arguments = getattr(output, "arguments", {})
        text = describe_action(output)  # type: ignore[arg-type]
        return f"{text} {', '.join(_format_pair(*each) for each in arguments.items())}".strip()
    return describe_event(output)


def _cited_values(records: SentenceRecords, fact: Fact) -> list[Value]:
    """Empty for a computed fact, which only the engine can recompute."""
    if fact.key in records.last.playbook.slots:
        events = (event for processed in records.processed for event in processed.events)
        return [
            event.value
            for event in events
            if getattr(event, "slot", None) == fact.key
            and hasattr(event, "value")
            and _refs(getattr(event, "evidence", ())) & set(fact.evidence)
        ]
    root, *path = fact.key.split(".")
    observation = records.observation(fact.evidence[0]) if len(fact.evidence) == 1 else None
    if observation is None or not path or root in records.last.playbook.facts:
        return []
    value = observation.result
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return [value]


def _refs(evidence: str | tuple[str, ...]) -> set[str]:
    return {evidence} if isinstance(evidence, str) else set(evidence)


def _ask_about_policy(part: Part) -> Iterator[Question]:
    yield Question(
        "policy",
        Layer.POLICY,
        _("If the reason below is true, is this what the business wants said?"),
        (
            QuestionDetail(describe_reason(part.reason), "reason", part.reason),
            QuestionDetail(f"“{_template_text(part)}”", "wording", part.phrasings[0]),
        ),
    )


def _ask_about_gates(records: SentenceRecords) -> Iterator[Question]:
    verdicts = (
        v for processed in records.processed for each in processed.stages.passes for v in each.verdicts
    )
    latest = {
        condition.code: (verdict.kind, condition)
        for verdict in verdicts
        if verdict.scope == records.part.scope
        for condition in verdict.conditions
    }
    details = []
    for code, (kind, condition) in latest.items():
        rule = _("Requires") if kind == "gate" else _("Needs approval when")
        saw = ", ".join(_format_pair(*each) for each in condition.saw.items())
        details.append(QuestionDetail(f"{rule} {condition.expression} ({saw})", code, condition.expression))
    if details:
        yield Question("gate", Layer.GATE, _("Are these the rules that the business wants?"), tuple(details))
