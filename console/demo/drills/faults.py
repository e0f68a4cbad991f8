"""Injected faults. Each wraps the runner's ports, so to the pipeline it looks like a real bug."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.extraction import Extraction
from turns.core.contracts.replies import Draft, Part, Passage, Purpose, Voice
from turns.core.contracts.validation import Check, Validation, ValidationContext
from turns.core.engine.context import TurnContext
from turns.core.engine.decide import PassResult
from turns.core.playbook.loader import parse_playbook
from turns.core.playbook.tools import Tool
from turns.core.readers.interface import ReaderContext
from turns.pipeline.ports import Ports, Tools

Fault = Callable[[Ports], Ports]
Send = Callable[[dict[str, Value]], Observation]


def miss_value(slot: str, value: str) -> Fault:
    """The reader does not notice one value."""

    def inject(ports: Ports) -> Ports:
        def read(context: ReaderContext, seconds: float) -> Extraction:
            extraction = ports.read(context, seconds)
            kept = tuple(each for each in extraction.events if (each.subject, each.value) != (slot, value))
            return extraction.replace(events=kept, method="drill")

        return replace(ports, read=read)

    return inject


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


@dataclass(frozen=True)
class _Tampered:
    tools: Tools
    name: str
    tamper: Callable[[Send, dict[str, Value]], Observation]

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


def alter_call(name: str, tamper: Callable[[Send, dict[str, Value]], Observation]) -> Fault:
    return lambda ports: replace(ports, tools=_Tampered(ports.tools, name, tamper))


def without_the_prefix(send: Send, arguments: dict[str, Value]) -> Observation:
    return send({**arguments, "order_id": str(arguments["order_id"]).removeprefix("#")})
