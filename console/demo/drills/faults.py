"""Injected faults. Each wraps the runner's ports, so to the pipeline it looks like a real bug."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from turns.core.contracts import events as e
from turns.core.contracts.actions import Reply
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.extraction import Extraction
from turns.core.contracts.inputs import Payload
from turns.core.contracts.replies import Draft, Fact, Part, Passage, Purpose, Voice
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.validation import Check, Validation, ValidationContext, ValidationFinding
from turns.core.engine.context import TurnContext
from turns.core.engine.decide import PassResult
from turns.core.engine.moves import InputEvents
from turns.core.playbook.loader import parse_playbook
from turns.core.playbook.tools import Tool
from turns.core.readers.interface import ReaderContext
from turns.pipeline.ports import Ports, Tools

Fault = Callable[[Ports], Ports]
_Send = Callable[[dict[str, Value]], Observation]


def miss_value(slot: str, value: str) -> Fault:
    """The reader does not notice one value."""

    def inject(ports: Ports) -> Ports:
        def read(context: ReaderContext, seconds: float) -> Extraction:
            extraction = ports.read(context, seconds)
            kept = tuple(each for each in extraction.events if (each.subject, each.value) != (slot, value))
            return extraction.replace(events=kept, method="drill")

        return replace(ports, read=read)

    return inject


def alter_events(change: Callable[[e.Event], e.Event]) -> Fault:
    def inject(ports: Ports) -> Ports:
        def take_in(context: TurnContext, payload: Payload) -> InputEvents:
            taken = ports.take_in(context, payload)
            return replace(taken, events=list(map(change, taken.events)))

        return replace(ports, take_in=take_in)

    return inject


def success_as_failure(event: e.Event) -> e.Event:
    return event.replace(status=AttemptStatus.FAILURE) if isinstance(event, e.Settle) else event


def correction_tenfold(event: e.Event) -> e.Event:
    return event.replace(value=str(event.value).replace(".", "0.")) if isinstance(event, e.Correct) else event


def alter_condition(source: str, condition: str, as_if: str) -> Fault:
    """A gate evaluates `as_if` instead of its condition, but records the original condition."""

    def inject(ports: Ports) -> Ports:
        misread = parse_playbook(source.replace(condition, as_if))

        def decide(context: TurnContext) -> PassResult:
            result = ports.decide(replace(context, playbook=misread))
            result.context = replace(result.context, playbook=context.playbook)
            result.verdicts = [
                verdict.model_validate_json(verdict.model_dump_json().replace(as_if, condition))
                for verdict in result.verdicts
            ]
            return result

        return replace(ports, decide=decide)

    return inject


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


def replace_report(text: str) -> Fault:
    """The renderer uses this text for a lookup's report, whatever the facts."""

    def inject(ports: Ports) -> Ports:
        def render(parts: tuple[Part, ...], voice: Voice, seconds: float) -> Draft:
            pairs = zip(parts, ports.render(parts, voice, seconds).passages, strict=True)
            said = (Passage(text=text) if part.purpose is Purpose.REPORT else own for part, own in pairs)
            return Draft(passages=tuple(said), method="drill")

        return replace(ports, render=render)

    return inject


def replace_report_validation(verdict: Callable[[Passage], Validation]) -> Fault:
    def inject(ports: Ports) -> Ports:
        def validate(passage: Passage, context: ValidationContext) -> Validation:
            if context.purpose is Purpose.REPORT:
                return verdict(passage)
            return ports.validate(passage, context)

        return replace(ports, validate=validate)

    return inject


def accept(passage: Passage) -> Validation:
    return Validation(checked=tuple(Check))


def veto(passage: Passage) -> Validation:
    span = (0, len(passage.text))
    why = "The order number is not in the snapshot."
    return Validation(
        findings=(ValidationFinding(check=Check.VALUE, quote=passage.text, span=span, why=why),)
    )


def crash(passage: Passage) -> Validation:
    raise RuntimeError("the validator's weights could not be read")


@dataclass(frozen=True)
class _Tampered:
    tools: Tools
    name: str
    tamper: Callable[[_Send, dict[str, Value]], Observation]

    def call(self, name: str, tool: Tool, arguments: dict[str, Value], key: str | None = None) -> Observation:
        def send(sent: dict[str, Value]) -> Observation:
            return self.tools.call(name, tool, sent, key)

        return self.tamper(send, arguments) if name == self.name else send(arguments)

    def resend(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation:
        return self.tools.resend(name, tool, arguments, key)

    def poll(
        self, name: str, tool: Tool, arguments: dict[str, Value], key: str, location: str
    ) -> Observation:
        return self.tools.poll(name, tool, arguments, key, location)

    def look_up(self, name: str, tool: Tool, arguments: dict[str, Value], key: str) -> Observation:
        return self.tools.look_up(name, tool, arguments, key)


def alter_call(name: str, tamper: Callable[[_Send, dict[str, Value]], Observation]) -> Fault:
    return lambda ports: replace(ports, tools=_Tampered(ports.tools, name, tamper))


def without_the_prefix(send: _Send, arguments: dict[str, Value]) -> Observation:
    return send({**arguments, "order_id": str(arguments["order_id"]).removeprefix("#")})


def a_tenth_of_the_amount(send: _Send, arguments: dict[str, Value]) -> Observation:
    return send({**arguments, "amount": "4.00"}).replace(arguments=arguments)


def refusal_as_success(send: _Send, arguments: dict[str, Value]) -> Observation:
    refused = send({**arguments, "amount": "99999.00"})
    return refused.replace(arguments=arguments, status=AttemptStatus.SUCCESS, error=None)


def forged_receipt(send: _Send, arguments: dict[str, Value]) -> Observation:
    """This fault cannot be detected from the stored records."""
    forged = {"refund_id": "RF0000001", "amount": arguments["amount"]}
    return refusal_as_success(send, arguments).replace(http_status=200, result=forged)


def stale_status(send: _Send, arguments: dict[str, Value]) -> Observation:
    seen = send(arguments)
    assert isinstance(seen.result, dict)
    return seen.replace(result={**seen.result, "status": "pending"})
