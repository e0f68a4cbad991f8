"""Exports a conversation, up to one turn, as a case that expects what happened."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

from ruamel.yaml import YAML

from traces.cases import layers
from traces.cases.articles import search_to_case
from traces.cases.inputs import IdRegistry, payload_to_case
from traces.cases.personal_values import collect_personal_values
from traces.cases.pseudonyms import Pseudonyms
from traces.cases.recorded_conditions import conditions_of
from traces.cases.recorded_expectations import ExpectationWriter
from traces.cases.reports import CaseResult
from traces.cases.run import run_sources
from traces.replay.recording import RecordedCommit, UnreadableError, read_recording
from turns.core.contracts import events as e
from turns.core.contracts import inputs as i
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.replies import Part, Passage, Voice, WordingMode
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.engine import choices
from turns.core.playbook.model import Playbook
from turns.core.replies.approved import departures

_MIN_CLOCK_STEP = timedelta(minutes=5)


@dataclass(frozen=True)
class ExportedCase:
    source: str
    result: CaseResult  # under the version that the turn ran under


def make_case(conversation_id: str, turn: str) -> ExportedCase:
    """Raises UnreadableError if the record cannot be read or the turn has no commit yet."""
    recording = read_recording(conversation_id)
    all_records = recording.records
    ends = [
        index for index, record in enumerate(all_records) if record.arrival and record.commit.turn == turn
    ]
    if not ends:
        raise UnreadableError
    records = all_records[: ends[-1] + 1]
    playbook, personal = records[-1].playbook, collect_personal_values(recording)
    # Try the short form first. It omits times and readings that rarely affect the result.
    for in_full in (False, True):
        writer = _CaseWriter(Pseudonyms(personal, playbook), in_full)
        case = writer.case(records)
        exported = _run(case, playbook)
        reworded = [
            failure
            for failure in exported.result.failures
            if writer.expectations.differs_only_in_replaced_words(failure.expected, failure.got)
        ]
        for failure in reworded:
            case["steps"][failure.step - 1]["expect"]["wording"] = failure.got
        if reworded:
            exported = _run(case, playbook)
        if exported.result.passed:
            break
    return exported


def _run(case: dict[str, Any], playbook: Playbook) -> ExportedCase:
    source = _yaml(case)
    return ExportedCase(source, run_sources({"case": source}, playbook).results[0])


class _CaseWriter:
    def __init__(self, pseudonyms: Pseudonyms, in_full: bool) -> None:
        self.pseudonyms, self.in_full = pseudonyms, in_full
        self.registry = IdRegistry()
        self.staff: dict[str, str] = {}
        self.expectations = ExpectationWriter(pseudonyms, in_full)
        self.first_lookups: list[dict[str, Any]] = []
        self.latest_lookups: dict[str, dict[str, Any]] = {}
        self.clock = datetime.min.replace(tzinfo=UTC)

    def case(self, records: Sequence[RecordedCommit]) -> dict[str, Any]:
        self.clock = records[0].now
        head = {
            "format": 1,
            "name": _name(records),
            "playbook": records[-1].playbook.name,
            **({"driver": "agent"} if records[0].commit.base.agent else {}),
            "now": _time(self.clock),
        }
        steps = [self._step(record, record.arrival) for record in records if record.arrival]
        return head | {"steps": steps} | ({"lookups": self.first_lookups} if self.first_lookups else {})

    def _step(self, record: RecordedCommit, arrival: i.AcceptedInput) -> dict[str, Any]:
        commit, step = record.commit, self._input(record, arrival.payload)
        # A deadline is compared with the time a decision was accepted, not the time it was processed.
        now = arrival.accepted_at if isinstance(arrival.payload, i.Decision) else record.now
        if now - self.clock >= (timedelta.resolution if self.in_full else _MIN_CLOCK_STEP):
            self.clock, step["at"] = now, _time(now)
        looks = [event.look for event in commit.events if isinstance(event, e.RecordResourceState)]
        outputs = [
            {}
            if generation and generation.broke_format
            else generation and self.pseudonyms.value(generation.output)
            for _, generation in record.generations
        ]
        drafts = self._drafts(record)
        optional = {
            "while": [each.value for each in conditions_of(record, arrival.payload)],
            "moved": looks[0].total if looks and Decimal(looks[0].total) else None,
            "earlier_writes": [each.model_dump() for look in looks[:1] for each in look.writes],
            "heard": self._readings(record),
            "lookups": self._lookups(record),
            "articles": commit.stages.search and search_to_case(commit.stages.search),
            "generated": outputs if any(generation for _, generation in record.generations) else None,
            "drafts": drafts,
        }
        self.registry.add(commit)
        stated = {key: value for key, value in optional.items() if value or (key, value) == ("heard", [])}
        return step | stated | {"expect": self.expectations.expect(record, drafts)}

    def _input(self, record: RecordedCommit, payload: i.Payload) -> dict[str, Any]:
        if isinstance(payload, i.CustomerMessage):
            found = record.commit.stages.understanding
            is_unread = (
                record.commit.base.control is ControlMode.PERSON
                or not (found and payload.text)
                or (payload.kind == "reread" and not found.signals and not found.unresolved)
            )
            return {
                "customer": "(words that the assistant did not read)"
                if is_unread
                else self.pseudonyms.text(payload.text)
            } | ({"code": payload.code.result} if payload.code else {})
        by = self._staff_name(payload.by) if hasattr(payload, "by") else None
        step: dict[str, Any]
        if isinstance(payload, i.Decision):
            step = {"approve" if payload.approve else "reject": by}
        elif isinstance(payload, i.WriteOutcome):
            observation = payload.observation
            step = {"outcome": observation.status.value} | (
                {"result": self.pseudonyms.value(observation.result)} if observation.result else {}
            )
        else:
            step = {"input": payload_to_case(payload, record.commit.base.version, by, self.pseudonyms.value)}
        key = (
            payload.observation.key if isinstance(payload, i.WriteOutcome) else getattr(payload, "key", None)
        )
        ids, named = (
            (self.registry.keys, key)
            if key
            else (self.registry.approvals, getattr(payload, "approval", None))
        )
        if named and named not in ids[-1:]:
            step["of"] = ids.index(named) + 1 if named in ids else len(ids) + 1
        return step

    def _staff_name(self, by: i.Operator) -> str:
        role = "supervisor" if by.supervises else "colleague"
        return self.staff.setdefault(by.id, f"{role} {len(self.staff) + 1}")

    def _readings(self, record: RecordedCommit) -> list[dict[str, Value]] | None:
        stages = record.commit.stages
        if (
            not stages.extraction
            or not stages.understanding
            or stages.extraction.method == choices.METHOD
            or (stages.extraction.is_by_default_reader and not self.in_full)
        ):
            return None
        quotes = {words.id: words.quote for words in stages.understanding.evidence}
        read: list[tuple[str, str | None, str, Value]] = [
            (each.kind.value, each.subject, quotes[each.evidence], each.value)
            for each in stages.understanding.signals
        ]
        read += [
            (each.doubt.value, each.subject, each.quote, None) for each in stages.understanding.unresolved
        ]
        entries = (
            {
                "means": layers.meaning(kind, subject),
                "quote": self.pseudonyms.text(quote),
                "value": self.pseudonyms.value(value),
            }
            for kind, subject, quote, value in read
        )
        return [{key: each for key, each in entry.items() if each is not None} for entry in entries]

    def _lookups(self, record: RecordedCommit) -> list[dict[str, Any]]:
        """A lookup's first result goes at the end of the file. A step lists only results that changed."""
        entries = [
            (str((observation.tool, observation.arguments)), self._lookup(observation))
            for observation in record.lookups
        ]
        for call, entry in entries:
            if call not in self.latest_lookups:
                self.latest_lookups[call] = entry
                self.first_lookups.append(entry)
        changed = {call for call, entry in entries if entry != self.latest_lookups[call]}
        self.latest_lookups |= dict(entries)
        return [entry for call, entry in entries if call in changed]

    def _lookup(self, observation: Observation) -> dict[str, Any]:
        entry: dict[str, Any] = {
            "tool": observation.tool,
            "with": self.pseudonyms.value(observation.arguments),
        }
        if observation.status is AttemptStatus.SUCCESS:
            return entry | {"result": self.pseudonyms.value(observation.result)}
        return entry | {"status": observation.status.value}

    def _drafts(self, record: RecordedCommit) -> list[list[str | None]]:
        """Export only freely worded text. A choice among approved phrasings does not affect a case."""
        stages, style = record.commit.stages, record.playbook.wording
        voice = Voice(language=record.playbook.language, courtesies=style.courtesies)
        drafts: list[list[str | None]] = []
        for attempt in stages.tries:
            parts = getattr(stages.passes[attempt.of_pass].action, "parts", ())
            if (
                attempt.draft
                and attempt.rung != "template"
                and not any(each.blocked for each in attempt.judged)
            ):
                pairs = zip(parts, attempt.draft.passages, strict=False)
                drafts.append(
                    [
                        self.pseudonyms.text(passage.text) if _is_free_wording(part, passage, voice) else None
                        for part, passage in pairs
                    ]
                )
        return drafts if any(text for draft in drafts for text in draft) else []


def _is_free_wording(part: Part, passage: Passage, voice: Voice) -> bool:
    return bool(departures(part.replace(mode=WordingMode.CHOSEN), passage, voice))


def _name(records: Sequence[RecordedCommit]) -> str:
    last = records[-1]
    tasks = [event.task for record in records for event in record.commit.events if isinstance(event, e.Open)]
    subject = (
        last.playbook.tasks[tasks[-1]].label
        if tasks and tasks[-1] in last.playbook.tasks
        else last.playbook.name
    )
    return f"{subject}, {', '.join(layers.decisions(last.commit)) or 'no decision'}"[:200]


def _time(at: datetime) -> str:
    return at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _yaml(case: dict[str, Any]) -> str:
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width = None, 10_000
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.representer.ignore_aliases = lambda data: True
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(case, text)
    return text.getvalue()
