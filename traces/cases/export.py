"""Exports a conversation, up to one turn, as a case that expects what happened."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

from ruamel.yaml import YAML

from traces.cases import layers
from traces.cases.articles import search_to_case
from traces.cases.inputs import IdRegistry, payload_to_case
from traces.cases.model import Condition
from traces.cases.personal_values import collect_personal_values
from traces.cases.pseudonyms import Pseudonyms
from traces.cases.reports import CaseResult
from traces.cases.run import run_sources
from traces.replay.recording import RecordedCommit, UnreadableError, read_recording
from turns.core.contracts import events as e
from turns.core.contracts import inputs as i
from turns.core.contracts import trace
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Generated, Observation
from turns.core.contracts.replies import Draft, FactSource, Part, Passage, Voice
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.engine import choices
from turns.core.engine.identity import needs_proof
from turns.core.engine.late_replies import doubted_yeses
from turns.core.engine.merge import next_version
from turns.core.playbook.slot_values import show_value
from turns.core.replies import templates
from turns.core.replies.approved import departures
from turns.core.replies.message import compose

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
        source = _yaml(_CaseWriter(Pseudonyms(personal, playbook), in_full).case(records))
        exported = ExportedCase(source, run_sources({"case": source}, playbook).results[0])
        if exported.result.passed:
            break
    return exported


class _CaseWriter:
    def __init__(self, pseudonyms: Pseudonyms, in_full: bool) -> None:
        self.pseudonyms, self.in_full = pseudonyms, in_full
        self.registry = IdRegistry()
        self.staff: dict[str, str] = {}
        self.generated: set[str] = set()  # ids of evidence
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
        self.generated |= {item.id for item in commit.evidence if isinstance(item, Generated)}
        looks = [event.look for event in commit.events if isinstance(event, e.RecordResourceState)]
        outputs = [
            {}
            if generation and generation.broke_format
            else generation and self.pseudonyms.value(generation.output)
            for _, generation in record.generations
        ]
        drafts = self._drafts(record)
        optional = {
            "while": [each.value for each in _conditions(record, arrival.payload)],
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
        return step | stated | {"expect": self._expect(record, drafts)}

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

    def _expect(self, record: RecordedCommit, drafts: list[list[str | None]]) -> dict[str, Any]:
        commit, expect = record.commit, dict[str, Any]()
        if commit.stages.understanding:
            understood = layers.understanding(commit)
            expect["understanding"] = [
                each if isinstance(each, str) else self._by_name(each, record) for each in understood
            ]
        if changes := self._changes(record):
            expect["state"] = changes
        expect["decision"] = layers.decisions(commit)
        intended = [event.attempt.write for event in commit.events if isinstance(event, e.CreateIntent)]
        if intended or any(isinstance(event, e.Confirm | e.CastVote) for event in commit.events):
            # A live model would not generate the same text again.
            expect["execution"] = [
                {
                    w.tool: {
                        n: self.pseudonyms.value(a.value)
                        for n, a in w.arguments.items()
                        if not self.generated & {*a.evidence}
                    }
                }
                for w in intended
            ]
        parts = layers.planned_parts(commit)
        if commit.text and not any(
            fact.source is FactSource.GENERATED for part in parts for fact in part.facts
        ):
            drafted = (
                drafts[-1] if drafts and commit.stages.tries[-1].rung != "template" else [None] * len(parts)
            )
            passages = (
                Passage(text=text) if text else self._fill(part)
                for part, text in zip(parts, drafted, strict=True)
            )
            expect["wording"] = compose(Draft(passages=tuple(passages)), record.playbook.language)[0]
        return expect

    def _changes(self, record: RecordedCommit) -> dict[str, Value]:
        base = record.commit.base
        state, closed = next_version(base, record.commit.events)
        before, after = layers.values(base, base.requests), layers.values(state, (*closed, *state.requests))
        changed = {key: after.get(key) for key in before | after if before.get(key) != after.get(key)}
        only = "r1." if state.opened == 1 else ""
        return self._by_name({key.removeprefix(only): value for key, value in changed.items()}, record)

    def _by_name(self, values: Any, record: RecordedCommit) -> dict[str, Value]:
        """Write structured values, such as an address or a pick, as the customer sees them."""
        written = {}
        for key, value in values.items():
            slot = record.playbook.slots.get(key.rpartition(".")[2])
            replaced = self.pseudonyms.value(value)
            is_structured = isinstance(value, dict | list)
            written[key] = show_value(slot, replaced, record.playbook) if slot and is_structured else replaced
        return written

    def _fill(self, part: Part) -> Passage:
        """Leave the playbook's own text unchanged, even if it contains the business's phone number."""
        facts = (
            fact
            if fact.source in (FactSource.PLAYBOOK, FactSource.ARTICLE)
            else fact.replace(display=self.pseudonyms.text(fact.display))
            for fact in part.facts
        )
        return templates.fill(part.phrasings[0], facts)


def _conditions(record: RecordedCommit, payload: i.Payload) -> Iterator[Condition]:
    conditions, base = record.conditions, record.commit.base
    applies = {
        Condition.ASSISTANT_PAUSED: conditions.switched_off,
        Condition.APPROVE_EVERYTHING: conditions.cautious,
        Condition.REPLY_UNSEEN: isinstance(payload, i.CustomerMessage)
        and base.asked
        and (base.asked.since > payload.seen or doubted_yeses(base, payload) > 0),
        Condition.CODES_REQUIRED: conditions.identity_check == "verify" and needs_proof(record.playbook),
        Condition.NO_MAIL_SERVER: conditions.identity_check == "no_mail" and needs_proof(record.playbook),
        Condition.NEWER_INPUT_WAITS: conditions.superseded,
        Condition.WRITE_NOT_STARTED: any(each.attempt and not each.attempt.started for each in base.requests),
        Condition.INPUT_PARKED: record.commit.result is trace.Result.PARKED,
        Condition.OLD_CHOICE: isinstance(payload, i.CustomerMessage)
        and payload.choice is not None
        and choices.chosen(base.asked, payload) is None,
        Condition.ATTACHMENT: isinstance(payload, i.CustomerMessage) and payload.attachments and payload.text,
        Condition.ONLY_ATTACHMENT: isinstance(payload, i.CustomerMessage) and not payload.text,
        Condition.REREAD: payload.kind == "reread",
        Condition.WRONG_DETAILS: isinstance(payload, i.Decision) and payload.reason == "wrong_details",
        Condition.JUDGE_BLOCKS: any(
            step.judged and step.judged.blocked for step in record.commit.stages.passes
        ),
    }
    return (condition for condition, is_true in applies.items() if is_true)


def _is_free_wording(part: Part, passage: Passage, voice: Voice) -> bool:
    return bool(departures(part.replace(mode="chosen"), passage, voice))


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
