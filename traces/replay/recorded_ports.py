"""Ports that answer from the record. They have no model and no network behind them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from traces.replay.recording import Moment
from traces.replay.results import Kind
from turns.core.contracts import events as e
from turns.core.contracts.actions import Reply
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.extraction import Extraction
from turns.core.contracts.generation import Generation, GenerationRequest, Judgement, JudgeRequest
from turns.core.contracts.replies import Draft, Part, Passage, Voice
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.trace import Try
from turns.core.contracts.validation import Validation, ValidationContext
from turns.core.playbook.tools import Tool
from turns.core.readers.interface import ReaderContext
from turns.core.readers.rule_reader import read_by_rules
from turns.core.replies import templates
from turns.core.validation import validate
from turns.pipeline.dry_run.fakes import WithoutWrites
from turns.pipeline.ports import Ports


class RecordedFaultError(Exception):
    """The renderer or the validator threw at this point of the record."""


class RecordedPorts(WithoutWrites):
    """For one input."""

    def __init__(self, moments: Sequence[Moment], index: int) -> None:
        self.moments, self.index, self.moment = moments, index, moments[index]
        self.missing: tuple[Kind, str] | None = None  # the first thing wanted that the record lacks
        self._lookups = list(self.moment.lookups)
        self._tries = [attempt for attempt in self.moment.commit.stages.tries if attempt.rung != "template"]
        self._generations = list(self.moment.generations)
        self._judged = list(self.moment.commit.stages.judged)
        self._rendered: Try | None = None

    @property
    def ports(self) -> Ports:
        own = [generation is not None for _, generation in self.moment.generations]
        generates = any(own) if own else any(moment.had_a_model for moment in self.moments)
        return Ports(
            tools=self,
            wake=lambda key: None,
            now=lambda: self.moment.now,
            read=self._read,
            render=self._render if self._tries else templates.render,
            generate=self._generate if generates else None,
            judge=self._judge if self._judged else None,
            validate=self._validate,
        )

    def call(self, name: str, tool: Tool, arguments: dict[str, Value], key: str | None = None) -> Observation:
        for seen in self._lookups:
            if (seen.tool, seen.arguments) == (name, arguments):
                self._lookups.remove(seen)
                return seen
        for seen in self._nearby():
            if (seen.tool, seen.arguments) == (name, arguments) and seen.status is not AttemptStatus.UNKNOWN:
                return seen
        self.missing = self.missing or (Kind.UNRECORDED_LOOKUP, name)
        return Observation(tool=name, arguments=arguments, status=AttemptStatus.UNKNOWN, error="not recorded")

    def _nearby(self) -> Iterator[Observation]:
        """For a lookup that has moved to another turn. An answer does not hold across a write."""
        if _touches_a_write(self.moment):
            yield from reversed(self.moment.lookups)
            earlier: Sequence[Moment] = ()
        else:
            earlier = self.moments[self.index :: -1]
        for moment in earlier:
            yield from reversed(moment.lookups)
            if _touches_a_write(moment):
                break
        for moment in takewhile(lambda each: not _touches_a_write(each), self.moments[self.index + 1 :]):
            yield from moment.lookups

    def _read(self, context: ReaderContext, seconds: float) -> Extraction:
        """As stored, unless it was the rules that read it and the candidate's phrases change those rules."""
        stored, recorded = self.moment.commit.stages.extraction or Extraction(), self.moment
        if stored.method != "rules" or context.playbook is recorded.playbook:
            return stored
        anew = read_by_rules(context)
        as_recorded = replace(context, state=recorded.commit.base, playbook=recorded.playbook)
        if anew == stored or anew == read_by_rules(as_recorded):
            return stored
        return anew

    def _generate(self, assignment: GenerationRequest, seconds: float) -> Generation:
        for asked, generation in self._generations:
            if generation and asked == assignment:
                self._generations.remove((asked, generation))
                return generation
        for moment in (self.moment, *self.moments):
            for asked, generation in reversed(moment.generations):
                if generation and asked == assignment:
                    return generation
        self.missing = self.missing or (Kind.UNRECORDED_OUTPUT, "")
        return Generation(output=None, failure="not recorded")

    def _judge(self, specimen: JudgeRequest, seconds: float) -> Judgement:
        for judged in self._judged:
            if judged.specimen == specimen:
                self._judged.remove(judged)
                return judged.judgement
        return Judgement(judge="", serves_goal=True, why="Nothing on record speaks against it.")

    def _render(self, parts: tuple[Part, ...], voice: Voice, seconds: float) -> Draft:
        passes = self.moment.commit.stages.passes
        for attempt in self._tries:
            if isinstance(reply := passes[attempt.of_pass].action, Reply) and _gist(reply.parts) == _gist(
                parts
            ):
                self._tries.remove(attempt)
                if attempt.draft is None:
                    raise RecordedFaultError(attempt.error)
                self._rendered = attempt
                return attempt.draft
        return templates.render(parts, voice)

    def _validate(self, passage: Passage, allowance: ValidationContext) -> Validation:
        drafted, self._rendered = self._rendered, None
        fixed = (attempt for attempt in self.moment.commit.stages.tries if attempt.rung == "template")
        for attempt in [drafted] if drafted else fixed:
            if attempt.error and attempt.draft and passage in attempt.draft.passages:
                raise RecordedFaultError(attempt.error)
        return validate(passage, allowance)


def _touches_a_write(moment: Moment) -> bool:
    return any(isinstance(event, e.StartAttempt | e.Settle | e.Contradict) for event in moment.commit.events)


def _gist(parts: tuple[Part, ...]) -> list[object]:
    return [(part.purpose, part.reason, part.subject, part.phrasings[0]) for part in parts]
