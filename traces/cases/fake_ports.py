"""Fake ports that return the lookups, readings and drafts given in a case."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from traces.cases.expectations import format_value, includes
from traces.cases.model import Case, Condition, Lookup, StatedReading, Step
from turns.adapters.llm import Models
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.extraction import (
    Doubt,
    EventCandidate,
    Extraction,
    QuoteCandidate,
    SignalKind,
    Unresolved,
)
from turns.core.contracts.generation import Generation, GenerationRequest, Judgement, JudgeRequest
from turns.core.contracts.replies import Draft, Part, Passage, Voice
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.tools import Tool
from turns.core.replies import templates
from turns.pipeline.dry_run.fakes import WithoutWrites
from turns.pipeline.ports import Ports, site_ports


class CasePorts(WithoutWrites):
    def __init__(self, case: Case, models: Models | None) -> None:
        self.missing: str | None = None  # the first call that the case has no result for
        self.ports = Ports(
            tools=self, wake=lambda key: None, now=lambda: case.now, encoder=site_ports().encoder
        )
        if models:
            self.ports = replace(
                self.ports,
                read=models.read,
                generate=models.generate,
                render=models.render,
                model_seconds=models.deadline,
            )
        self._is_live = models is not None
        self._lookups = list(case.lookups)
        self._queued: list[Lookup] = []

    def ports_for(self, step: Step) -> Ports:
        self._lookups[:0] = reversed(step.lookups)
        self._queued = list(step.lookups)
        ports = replace(self.ports, articles=step.articles)
        if step.heard is not None and not self._is_live:
            extraction = _extraction(step.heard)
            ports = replace(ports, read=lambda context, seconds: extraction)
        if step.generated and not self._is_live:
            ports = replace(ports, generate=_StatedOutputs(step.generated))
        if Condition.JUDGE_BLOCKS in step.conditions:
            ports = replace(ports, judge=_off_topic)
        return replace(ports, render=_StatedDrafts(step.drafts)) if step.drafts else ports

    def call(self, name: str, tool: Tool, arguments: dict[str, Value], key: str | None = None) -> Observation:
        """Return the step's results in order, then keep returning the last one."""
        for entry in (*self._queued, *self._lookups):
            if entry.tool == name and includes(entry.arguments, arguments):
                if entry in self._queued:
                    self._queued.remove(entry)
                return observation(name, arguments, entry.status, entry.result)
        self.missing = self.missing or f"a call of {name} with {format_value(arguments)}"
        return observation(name, arguments, "unknown", None)


def observation(tool: str, arguments: dict[str, Value], status: str, result: Value) -> Observation:
    error = None if status == "success" else "as the case states"
    return Observation(
        tool=tool, arguments=arguments, status=AttemptStatus(status), result=result, error=error
    )


class _StatedDrafts:
    def __init__(self, drafts: Iterable[Sequence[str | None]]) -> None:
        self._remaining = iter(drafts)

    def __call__(self, parts: tuple[Part, ...], voice: Voice, seconds: float) -> Draft:
        fixed, texts = templates.render(parts, voice), dict(enumerate(next(self._remaining, ())))
        passages = (
            passage if (text := texts.get(index)) is None else Passage(text=text)
            for index, passage in enumerate(fixed.passages)
        )
        return Draft(passages=tuple(passages), method="case")


class _StatedOutputs:
    def __init__(self, outputs: Iterable[dict[str, Value] | None]) -> None:
        self._remaining = iter(outputs)

    def __call__(self, request: GenerationRequest, seconds: float) -> Generation:
        output = next(self._remaining, None)
        if output is None or not output.keys() >= request.fields.keys():
            return Generation(output=None, failure="as the case states", broke_format=output is not None)
        return Generation(output=output)


def _off_topic(request: JudgeRequest, seconds: float) -> Judgement:
    return Judgement(judge="case", serves_goal=False, why="As the case states.")


def _extraction(readings: Sequence[StatedReading]) -> Extraction:
    quotes, events, unresolved = [], [], []
    for index, each in enumerate(readings):
        kind, _, subject = each.means.partition(" ")
        if kind in tuple(Doubt):
            unresolved.append(Unresolved(doubt=Doubt(kind), subject=subject or None, quote=each.quote))
        else:
            quotes.append(QuoteCandidate(id=f"q{index}", text=each.quote))
            events.append(
                EventCandidate(
                    kind=SignalKind(kind), quote=f"q{index}", subject=subject or None, value=each.value
                )
            )
    return Extraction(quotes=tuple(quotes), events=tuple(events), unresolved=tuple(unresolved), method="case")
