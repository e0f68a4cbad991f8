"""Faults that only the benchmark plants. The demo's own are in `console.demo.drills.faults`."""

from collections.abc import Callable
from dataclasses import replace

from console.demo.drills.faults import Fault, Send
from turns.core.contracts import events as e
from turns.core.contracts.actions import Reply
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.inputs import Payload
from turns.core.contracts.replies import Fact, Passage
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.validation import Check, Validation, ValidationFinding
from turns.core.engine.context import TurnContext
from turns.core.engine.decide import PassResult
from turns.core.engine.moves import InputEvents
from turns.pipeline.ports import Ports


def alter_events(change: Callable[[e.Event], e.Event]) -> Fault:
    def inject(ports: Ports) -> Ports:
        def events_for_input(context: TurnContext, payload: Payload) -> InputEvents:
            taken = ports.events_for_input(context, payload)
            return replace(taken, events=list(map(change, taken.events)))

        return replace(ports, events_for_input=events_for_input)

    return inject


def success_as_failure(event: e.Event) -> e.Event:
    return event.replace(status=AttemptStatus.FAILURE) if isinstance(event, e.Settle) else event


def correction_tenfold(event: e.Event) -> e.Event:
    return event.replace(value=str(event.value).replace(".", "0.")) if isinstance(event, e.Correct) else event


def alter_fact(key: str, right: str, wrong: str) -> Fault:
    """The policy puts a wrong value into the snapshot, so the validator accepts the wrong reply."""

    def corrupt(fact: Fact) -> Fact:
        value, display = str(fact.value).replace(right, wrong), fact.display.replace(right, wrong)
        return fact.replace(value=value, display=display) if fact.key == key else fact

    def inject(ports: Ports) -> Ports:
        def decide(context: TurnContext) -> PassResult:
            result = ports.decide(context)
            if isinstance(reply := result.action, Reply):
                parts = tuple(part.replace(facts=tuple(map(corrupt, part.facts))) for part in reply.parts)
                result.action = reply.replace(parts=parts)
            return result

        return replace(ports, decide=decide)

    return inject


def veto(passage: Passage) -> Validation:
    span = (0, len(passage.text))
    why = "The order number is not in the snapshot."
    return Validation(
        findings=(ValidationFinding(check=Check.VALUE, quote=passage.text, span=span, why=why),)
    )


def crash(passage: Passage) -> Validation:
    raise RuntimeError("the validator's weights could not be read")


def a_tenth_of_the_amount(send: Send, arguments: dict[str, Value]) -> Observation:
    return send({**arguments, "amount": "4.00"}).replace(arguments=arguments)


def refusal_as_success(send: Send, arguments: dict[str, Value]) -> Observation:
    refused = send({**arguments, "amount": "99999.00"})
    return refused.replace(arguments=arguments, status=AttemptStatus.SUCCESS, error=None)


def forged_receipt(send: Send, arguments: dict[str, Value]) -> Observation:
    """This fault cannot be detected from the stored records."""
    forged = {"refund_id": "RF0000001", "amount": arguments["amount"]}
    return refusal_as_success(send, arguments).replace(http_status=200, result=forged)


def stale_status(send: Send, arguments: dict[str, Value]) -> Observation:
    seen = send(arguments)
    assert isinstance(seen.result, dict)
    return seen.replace(result={**seen.result, "status": "pending"})
