"""Each fault wraps the ports that the runner is handed. The pipeline cannot tell it from a real bug."""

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


def overlooking(slot: str, value: str) -> Fault:
    """The reader does not notice one value."""

    def plant(ports: Ports) -> Ports:
        def read(context: ReaderContext, seconds: float) -> Extraction:
            extraction = ports.read(context, seconds)
            kept = tuple(each for each in extraction.events if (each.subject, each.value) != (slot, value))
            return extraction.replace(events=kept, method="drill")

        return replace(ports, read=read)

    return plant


def merging(change: Callable[[e.Event], e.Event]) -> Fault:
    def plant(ports: Ports) -> Ports:
        def take_in(context: TurnContext, payload: Payload) -> InputEvents:
            taken = ports.take_in(context, payload)
            return replace(taken, events=list(map(change, taken.events)))

        return replace(ports, take_in=take_in)

    return plant


def success_as_failure(event: e.Event) -> e.Event:
    return event.replace(status=AttemptStatus.FAILURE) if isinstance(event, e.Settle) else event


def correction_tenfold(event: e.Event) -> e.Event:
    return event.replace(value=str(event.value).replace(".", "0.")) if isinstance(event, e.Correct) else event


def misjudging(source: str, condition: str, as_if: str) -> Fault:
    """A gate answers as if its condition read otherwise, and records the condition as it is written."""

    def plant(ports: Ports) -> Ports:
        misread = parse_playbook(source.replace(condition, as_if))

        def decide(context: TurnContext) -> PassResult:
            ruling = ports.decide(replace(context, playbook=misread))
            ruling.context = replace(ruling.context, playbook=context.playbook)
            ruling.verdicts = [
                verdict.model_validate_json(verdict.model_dump_json().replace(as_if, condition))
                for verdict in ruling.verdicts
            ]
            return ruling

        return replace(ports, decide=decide)

    return plant


def planning_with(key: str, right: str, wrong: str) -> Fault:
    """The policy puts a wrong value into the snapshot, so the validator finds the words backed."""

    def spoil(fact: Fact) -> Fact:
        value, display = str(fact.value).replace(right, wrong), fact.display.replace(right, wrong)
        return fact.replace(value=value, display=display) if fact.key == key else fact

    def plant(ports: Ports) -> Ports:
        def decide(context: TurnContext) -> PassResult:
            ruling = ports.decide(context)
            if isinstance(reply := ruling.action, Reply):
                parts = tuple(part.replace(facts=tuple(map(spoil, part.facts))) for part in reply.parts)
                ruling.action = reply.replace(parts=parts)
            return ruling

        return replace(ports, decide=decide)

    return plant


def reporting(text: str) -> Fault:
    """The renderer words a lookup's report this way, whatever its facts."""

    def plant(ports: Ports) -> Ports:
        def render(parts: tuple[Part, ...], voice: Voice, seconds: float) -> Draft:
            pairs = zip(parts, ports.render(parts, voice, seconds).passages, strict=True)
            said = (Passage(text=text) if part.purpose is Purpose.REPORT else own for part, own in pairs)
            return Draft(passages=tuple(said), method="drill")

        return replace(ports, render=render)

    return plant


def judging_reports(verdict: Callable[[Passage], Validation]) -> Fault:
    def plant(ports: Ports) -> Ports:
        def validate(passage: Passage, allowance: ValidationContext) -> Validation:
            if allowance.purpose is Purpose.REPORT:
                return verdict(passage)
            return ports.validate(passage, allowance)

        return replace(ports, validate=validate)

    return plant


def wave_through(passage: Passage) -> Validation:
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


def calling(name: str, tamper: Callable[[_Send, dict[str, Value]], Observation]) -> Fault:
    return lambda ports: replace(ports, tools=_Tampered(ports.tools, name, tamper))


def without_the_prefix(send: _Send, arguments: dict[str, Value]) -> Observation:
    return send({**arguments, "order_id": str(arguments["order_id"]).removeprefix("#")})


def a_tenth_of_the_amount(send: _Send, arguments: dict[str, Value]) -> Observation:
    return send({**arguments, "amount": "4.00"}).replace(arguments=arguments)


def refusal_as_success(send: _Send, arguments: dict[str, Value]) -> Observation:
    refused = send({**arguments, "amount": "99999.00"})
    return refused.replace(arguments=arguments, status=AttemptStatus.SUCCESS, error=None)


def forged_receipt(send: _Send, arguments: dict[str, Value]) -> Observation:
    """Nothing in the record gives this one away."""
    forged = {"refund_id": "RF0000001", "amount": arguments["amount"]}
    return refusal_as_success(send, arguments).replace(http_status=200, result=forged)


def stale_status(send: _Send, arguments: dict[str, Value]) -> Observation:
    seen = send(arguments)
    assert isinstance(seen.result, dict)
    return seen.replace(result={**seen.result, "status": "pending"})
