"""Ports that return recorded results. They never call a model or the network."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from traces.replay.recording import RecordedCommit
from traces.replay.results import DivergenceKind
from turns.core.contracts import events as e
from turns.core.contracts.actions import Reply
from turns.core.contracts.articles import ArticleQuery, ArticleSearch
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.extraction import Extraction
from turns.core.contracts.generation import Generation, GenerationRequest, Judgement, JudgeRequest
from turns.core.contracts.replies import Draft, Part, Passage, Voice
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.trace import RenderAttempt
from turns.core.contracts.validation import Validation, ValidationContext
from turns.core.playbook.tools import Tool
from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import ReaderContext
from turns.core.replies import templates
from turns.core.validation import validate
from turns.pipeline.dry_run.fakes import WithoutWrites
from turns.pipeline.ports import Ports, site_ports


class RecordedFaultError(Exception):
    """The renderer or the validator raised an exception at this point in the record."""


class RecordedPorts(WithoutWrites):
    """The ports for replaying one input."""

    def __init__(self, records: Sequence[RecordedCommit], index: int) -> None:
        self.records, self.index, self.record = records, index, records[index]
        self.missing: tuple[DivergenceKind, str] | None = None  # the first result that the record lacks
        self._lookups = list(self.record.lookups)
        self._tries = [attempt for attempt in self.record.commit.stages.tries if attempt.rung != "template"]
        self._generations = list(self.record.generations)
        self._judged = list(self.record.commit.stages.judged)
        self._rendered: RenderAttempt | None = None

    @property
    def ports(self) -> Ports:
        own = [generation is not None for _, generation in self.record.generations]
        generates = any(own) if own else any(record.had_a_model for record in self.records)
        return Ports(
            tools=self,
            wake=lambda key: None,
            now=lambda: self.record.now,
            encoder=site_ports().encoder,
            articles=self,
            read=self._read,
            render=self._render if self._tries else templates.render,
            generate=self._generate if generates else None,
            judge=self._judge if self._judged else None,
            validate=self._validate,
        )

    def call(self, name: str, tool: Tool, arguments: dict[str, Value], key: str | None = None) -> Observation:
        for observation in self._lookups:
            if (observation.tool, observation.arguments) == (name, arguments):
                self._lookups.remove(observation)
                return observation
        for observation in self._nearby():
            if (observation.tool, observation.arguments) == (
                name,
                arguments,
            ) and observation.status is not AttemptStatus.UNKNOWN:
                return observation
        self.missing = self.missing or (DivergenceKind.UNRECORDED_LOOKUP, name)
        return Observation(tool=name, arguments=arguments, status=AttemptStatus.UNKNOWN, error="not recorded")

    def search(self, playbook: str, query: ArticleQuery, seconds: float) -> ArticleSearch | None:
        """What was found then, whatever the articles say now."""
        return self.record.commit.stages.search

    def _nearby(self) -> Iterator[Observation]:
        """Results from other turns, for a lookup that has moved. A result is not reused across a write."""
        if _touches_a_write(self.record):
            yield from reversed(self.record.lookups)
            earlier: Sequence[RecordedCommit] = ()
        else:
            earlier = self.records[self.index :: -1]
        for record in earlier:
            yield from reversed(record.lookups)
            if _touches_a_write(record):
                break
        for record in takewhile(lambda each: not _touches_a_write(each), self.records[self.index + 1 :]):
            yield from record.lookups

    def _read(self, context: ReaderContext, seconds: float) -> Extraction:
        """Use the stored extraction, unless the default reader made it and the candidate changes it."""
        stored, recorded = self.record.commit.stages.extraction or Extraction(), self.record
        if not stored.is_by_default_reader or context.playbook is recorded.playbook:
            return stored
        reextracted = read_without_model(context)
        as_recorded = replace(context, state=recorded.commit.base, playbook=recorded.playbook)
        if _meaning(reextracted) in (_meaning(stored), _meaning(read_without_model(as_recorded))):
            return stored
        return reextracted

    def _generate(self, request: GenerationRequest, seconds: float) -> Generation:
        for asked, generation in self._generations:
            if generation and asked == request:
                self._generations.remove((asked, generation))
                return generation
        for record in (self.record, *self.records):
            for asked, generation in reversed(record.generations):
                if generation and asked == request:
                    return generation
        self.missing = self.missing or (DivergenceKind.UNRECORDED_OUTPUT, "")
        return Generation(output=None, failure="not recorded")

    def _judge(self, request: JudgeRequest, seconds: float) -> Judgement:
        for judged in self._judged:
            if judged.specimen == request:
                self._judged.remove(judged)
                return judged.judgement
        return Judgement(judge="", serves_goal=True, why="Nothing on record speaks against it.")

    def _render(self, parts: tuple[Part, ...], voice: Voice, seconds: float) -> Draft:
        passes = self.record.commit.stages.passes
        for attempt in self._tries:
            if isinstance(reply := passes[attempt.of_pass].action, Reply) and _signature(
                reply.parts
            ) == _signature(parts):
                self._tries.remove(attempt)
                if attempt.draft is None:
                    raise RecordedFaultError(attempt.error)
                self._rendered = attempt
                return attempt.draft
        return templates.render(parts, voice)

    def _validate(self, passage: Passage, context: ValidationContext) -> Validation:
        drafted, self._rendered = self._rendered, None
        fixed = (attempt for attempt in self.record.commit.stages.tries if attempt.rung == "template")
        for attempt in [drafted] if drafted else fixed:
            if attempt.error and attempt.draft and passage in attempt.draft.passages:
                raise RecordedFaultError(attempt.error)
        return validate(passage, context)


def _touches_a_write(record: RecordedCommit) -> bool:
    return any(isinstance(event, e.StartAttempt | e.Settle | e.Contradict) for event in record.commit.events)


def _signature(parts: tuple[Part, ...]) -> list[object]:
    return [(part.purpose, part.reason, part.subject, part.phrasings[0]) for part in parts]


def _meaning(extraction: Extraction) -> object:
    """Without the scores, which any change to the examples moves a little."""
    offered = [each.name for each in extraction.candidates]
    return extraction.quotes, extraction.events, extraction.unresolved, offered
