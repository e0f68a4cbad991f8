"""Writes a conversation, up to one turn, as a case that expects what happened."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

from ruamel.yaml import YAML

from traces.cases import layers
from traces.cases.inputs import Register, stated_of
from traces.cases.model import Condition
from traces.cases.personal import gather
from traces.cases.pseudonyms import Pseudonyms
from traces.cases.reports import Result
from traces.cases.run import run_sources
from traces.replay.recording import Moment, UnreadableError, read_recording
from turns.core.contracts import events as e
from turns.core.contracts import inputs as i
from turns.core.contracts import trace
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Generated, Observation
from turns.core.contracts.replies import Draft, FactSource, Part, Passage, Voice
from turns.core.contracts.statuses import AttemptStatus, ControlMode
from turns.core.engine.identity import needs_proof
from turns.core.engine.merge import next_version
from turns.core.playbook.slot_values import show_value
from turns.core.replies import templates
from turns.core.replies.approved import departures
from turns.core.replies.message import compose

_NOTICEABLE = timedelta(minutes=5)


@dataclass(frozen=True)
class Made:
    source: str
    result: Result  # under the version that the turn ran under


def make_case(conversation_id: str, turn: str) -> Made:
    """Raises UnreadableError, also while the turn has no commit yet."""
    recording = read_recording(conversation_id)
    everything = recording.moments
    ends = [index for index, moment in enumerate(everything) if moment.arrival and moment.commit.turn == turn]
    if not ends:
        raise UnreadableError
    moments = everything[: ends[-1] + 1]
    playbook, personal = moments[-1].playbook, gather(recording)
    # The short form leaves out times and readings that mostly make no difference.
    for in_full in (False, True):
        source = _yaml(_Writer(Pseudonyms(personal, playbook), in_full).case(moments))
        made = Made(source, run_sources({"case": source}, playbook).results[0])
        if made.result.passed:
            break
    return made


class _Writer:
    def __init__(self, stand_ins: Pseudonyms, in_full: bool) -> None:
        self.swap, self.in_full = stand_ins, in_full
        self.register = Register()
        self.staff: dict[str, str] = {}
        self.generated: set[str] = set()  # ids of evidence
        self.first_answers: list[dict[str, Any]] = []
        self.standing: dict[str, dict[str, Any]] = {}
        self.clock = datetime.min.replace(tzinfo=UTC)

    def case(self, moments: Sequence[Moment]) -> dict[str, Any]:
        self.clock = moments[0].now
        head = {
            "format": 1,
            "name": _name(moments),
            "playbook": moments[-1].playbook.name,
            "now": _time(self.clock),
        }
        steps = [self._step(moment, moment.arrival) for moment in moments if moment.arrival]
        return head | {"steps": steps} | ({"lookups": self.first_answers} if self.first_answers else {})

    def _step(self, moment: Moment, arrival: i.Arrival) -> dict[str, Any]:
        commit, step = moment.commit, self._input(moment, arrival.payload)
        # A deadline is judged by when a decision was accepted, however late it was worked.
        now = arrival.accepted_at if isinstance(arrival.payload, i.Decision) else moment.now
        if now - self.clock >= (timedelta.resolution if self.in_full else _NOTICEABLE):
            self.clock, step["at"] = now, _time(now)
        self.generated |= {item.id for item in commit.evidence if isinstance(item, Generated)}
        totals = [event.look.total for event in commit.events if isinstance(event, e.Look)]
        outputs = [
            {} if made and made.broke_format else made and self.swap.value(made.output)
            for _, made in moment.generations
        ]
        drafts = self._drafts(moment)
        optional = {
            "while": [each.value for each in _conditions(moment, arrival.payload)],
            "moved": totals[0] if totals and Decimal(totals[0]) else None,
            "heard": self._heard(moment),
            "lookups": self._lookups(moment),
            "generated": outputs if any(made for _, made in moment.generations) else None,
            "drafts": drafts,
        }
        self.register.note(commit)
        stated = {key: value for key, value in optional.items() if value or (key, value) == ("heard", [])}
        return step | stated | {"expect": self._expect(moment, drafts)}

    def _input(self, moment: Moment, payload: i.Payload) -> dict[str, Any]:
        if isinstance(payload, i.CustomerMessage):
            found = moment.commit.stages.understanding
            is_unread = (
                moment.commit.base.control is ControlMode.PERSON
                or not found
                or (payload.kind == "reread" and not found.signals and not found.unresolved)
            )
            return {
                "customer": "(words that the assistant did not read)"
                if is_unread
                else self.swap.text(payload.text)
            } | ({"code": payload.code.result} if payload.code else {})
        by = self._person(payload.by) if hasattr(payload, "by") else None
        step: dict[str, Any]
        if isinstance(payload, i.Decision):
            step = {"approve" if payload.approve else "reject": by}
        elif isinstance(payload, i.WriteOutcome):
            seen = payload.observation
            step = {"outcome": seen.status.value} | (
                {"result": self.swap.value(seen.result)} if seen.result else {}
            )
        else:
            step = {"input": stated_of(payload, moment.commit.base.version, by, self.swap.value)}
        key = (
            payload.observation.key if isinstance(payload, i.WriteOutcome) else getattr(payload, "key", None)
        )
        ids, named = (
            (self.register.keys, key)
            if key
            else (self.register.approvals, getattr(payload, "approval", None))
        )
        if named and named not in ids[-1:]:
            step["of"] = ids.index(named) + 1 if named in ids else len(ids) + 1
        return step

    def _person(self, by: i.Operator) -> str:
        role = "supervisor" if by.supervises else "colleague"
        return self.staff.setdefault(by.id, f"{role} {len(self.staff) + 1}")

    def _heard(self, moment: Moment) -> list[dict[str, Value]] | None:
        stages = moment.commit.stages
        if (
            not stages.extraction
            or not stages.understanding
            or (stages.extraction.method == "rules" and not self.in_full)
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
                "quote": self.swap.text(quote),
                "value": self.swap.value(value),
            }
            for kind, subject, quote, value in read
        )
        return [{key: each for key, each in entry.items() if each is not None} for entry in entries]

    def _lookups(self, moment: Moment) -> list[dict[str, Any]]:
        """A first answer goes to the end of the file. A step states only those that have changed."""
        entries = [(str((seen.tool, seen.arguments)), self._lookup(seen)) for seen in moment.lookups]
        for call, entry in entries:
            if call not in self.standing:
                self.standing[call] = entry
                self.first_answers.append(entry)
        changed = {call for call, entry in entries if entry != self.standing[call]}
        self.standing |= dict(entries)
        return [entry for call, entry in entries if call in changed]

    def _lookup(self, seen: Observation) -> dict[str, Any]:
        entry: dict[str, Any] = {"tool": seen.tool, "with": self.swap.value(seen.arguments)}
        if seen.status is AttemptStatus.SUCCESS:
            return entry | {"result": self.swap.value(seen.result)}
        return entry | {"status": seen.status.value}

    def _drafts(self, moment: Moment) -> list[list[str | None]]:
        """Only words of a model's own. Its choice among approved ones makes no difference to a case."""
        stages, style = moment.commit.stages, moment.playbook.wording
        voice = Voice(language=moment.playbook.language, courtesies=style.courtesies)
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
                        self.swap.text(said.text) if _is_own(part, said, voice) else None
                        for part, said in pairs
                    ]
                )
        return drafts if any(text for draft in drafts for text in draft) else []

    def _expect(self, moment: Moment, drafts: list[list[str | None]]) -> dict[str, Any]:
        commit, expect = moment.commit, dict[str, Any]()
        if commit.stages.understanding:
            meant = layers.understanding(commit)
            expect["understanding"] = [
                each if isinstance(each, str) else self._by_name(each, moment) for each in meant
            ]
        if changes := self._changes(moment):
            expect["state"] = changes
        expect["decision"] = layers.decisions(commit)
        intended = [event.attempt.write for event in commit.events if isinstance(event, e.CreateIntent)]
        if intended or any(isinstance(event, e.Confirm | e.CastVote) for event in commit.events):
            # A live model would not generate the same text again.
            expect["execution"] = [
                {
                    w.tool: {
                        n: self.swap.value(a.value)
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
            own = drafts[-1] if drafts and commit.stages.tries[-1].rung != "template" else [None] * len(parts)
            passages = (
                Passage(text=text) if text else self._fill(part)
                for part, text in zip(parts, own, strict=True)
            )
            expect["wording"] = compose(Draft(passages=tuple(passages)), moment.playbook.language)[0]
        return expect

    def _changes(self, moment: Moment) -> dict[str, Value]:
        base = moment.commit.base
        state, closed = next_version(base, moment.commit.events)
        before, after = layers.values(base, base.requests), layers.values(state, (*closed, *state.requests))
        changed = {key: after.get(key) for key in before | after if before.get(key) != after.get(key)}
        only = "r1." if state.opened == 1 else ""
        return self._by_name({key.removeprefix(only): value for key, value in changed.items()}, moment)

    def _by_name(self, values: Any, moment: Moment) -> dict[str, Value]:
        """An address or a pick is written as the customer reads it."""
        written = {}
        for key, value in values.items():
            slot = moment.playbook.slots.get(key.rpartition(".")[2])
            swapped = self.swap.value(value)
            is_structured = isinstance(value, dict | list)
            written[key] = show_value(slot, swapped, moment.playbook) if slot and is_structured else swapped
        return written

    def _fill(self, part: Part) -> Passage:
        """The playbook's own words stay, even where they hold the business's phone number."""
        facts = (
            fact if fact.source is FactSource.PLAYBOOK else fact.replace(display=self.swap.text(fact.display))
            for fact in part.facts
        )
        return templates.fill(part.phrasings[0], facts)


def _conditions(moment: Moment, payload: i.Payload) -> Iterator[Condition]:
    around, base = moment.circumstances, moment.commit.base
    holds = {
        Condition.ASSISTANT_PAUSED: around.switched_off,
        Condition.APPROVE_EVERYTHING: around.cautious,
        Condition.REPLY_UNSEEN: isinstance(payload, i.CustomerMessage)
        and base.asked
        and base.asked.since > payload.seen,
        Condition.CODES_REQUIRED: around.identity_check == "verify" and needs_proof(moment.playbook),
        Condition.NO_MAIL_SERVER: around.identity_check == "no_mail" and needs_proof(moment.playbook),
        Condition.NEWER_INPUT_WAITS: around.superseded,
        Condition.WRITE_NOT_STARTED: any(each.attempt and not each.attempt.started for each in base.requests),
        Condition.INPUT_PARKED: moment.commit.result is trace.Result.PARKED,
        Condition.REREAD: payload.kind == "reread",
        Condition.WRONG_DETAILS: isinstance(payload, i.Decision) and payload.reason == "wrong_details",
        Condition.JUDGE_BLOCKS: any(
            step.judged and step.judged.blocked for step in moment.commit.stages.passes
        ),
    }
    return (condition for condition, held in holds.items() if held)


def _is_own(part: Part, passage: Passage, voice: Voice) -> bool:
    return bool(departures(part.replace(mode="chosen"), passage, voice))


def _name(moments: Sequence[Moment]) -> str:
    last = moments[-1]
    tasks = [event.task for moment in moments for event in moment.commit.events if isinstance(event, e.Open)]
    subject = (
        last.playbook.tasks[tasks[-1]].label
        if tasks and tasks[-1] in last.playbook.tasks
        else last.playbook.name
    )
    return f"{subject}, {', '.join(layers.decisions(last.commit)) or 'no decision'}"[:200]


def _time(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _yaml(case: dict[str, Any]) -> str:
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width = None, 10_000
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.representer.ignore_aliases = lambda data: True
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(case, text)
    return text.getvalue()
