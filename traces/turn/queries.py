"""Loads all the records of one turn, in a fixed number of queries."""

from collections.abc import Iterator

from django.db.models import Min, Q
from django.utils.translation import gettext as _

from traces.records import Records, mentioning
from turns.core.contracts import events as e
from turns.core.contracts.actions import StartWrite
from turns.core.contracts.evidence import Evidence, Generated, Observation, Observed
from turns.core.contracts.inputs import Settlement, WriteDelay, WriteOutcome
from turns.core.contracts.model_calls import ModelCall
from turns.core.contracts.state import State
from turns.core.contracts.trace import Result, Stages
from turns.store.models import Input, Message, Prompt, Trace


class TurnRecords(Records):
    def __init__(self, inputs: list[Input], tracebacks: bool) -> None:
        first = inputs[0]
        super().__init__(first.conversation_id)
        self.inputs = {row.number: row for row in inputs}
        self.tries = list(Trace.objects.filter(turn=first.turn).order_by("id"))
        if not tracebacks:
            for trace in self.tries:
                trace.stages = _without_traceback(trace)
        self.messages = list(Message.objects.filter(turn=first.turn).order_by("number"))
        self.previous, self.next = _neighbours(first)

        self.fetch_versions(Q(number__in={n for t in self.tries for n in (t.base_version, t.version or 0)}))
        self.keys = list(dict.fromkeys(self._keys()))
        self.fetch_versions(mentioning(*self.keys))
        events = [event for version in self.versions.values() for event in version.events]
        outcomes = [
            x.evidence
            for x in events
            if isinstance(x, e.DeferAttempt | e.MarkOutcomeUnknown | e.Settle | e.Contradict)
        ]
        stages = [trace.stages for trace in self.tries]
        self.fetch_evidence([*outcomes, *(p.observed for s in stages for p in s.passes if p.observed)])
        self.fetch_closed(event.scope for event in events if isinstance(event, e.Close))
        self.fetch_playbooks(each.playbook for each in stages)
        fingerprints = {call.prompt for each in stages for call in self._model_calls(each)}
        self.prompts = dict(Prompt.objects.filter(pk__in=fingerprints).values_list("fingerprint", "text"))

    def events_of(self, trace: Trace) -> tuple[e.Event, ...]:
        version = self.versions.get(trace.version) if trace.version else None
        return version.events if version else trace.stages.lost_events

    def state_after(self, trace: Trace) -> State | None:
        version = self.versions.get(trace.version or trace.base_version)
        return version.state if version else None

    def observation(self, ref: str | None, lost: tuple[Evidence, ...] = ()) -> Observation | None:
        found = self._evidence(ref, lost)
        return found.observation if isinstance(found, Observed) else None

    def generated(self, ref: str | None, lost: tuple[Evidence, ...]) -> Generated | None:
        found = self._evidence(ref, lost)
        return found if isinstance(found, Generated) else None

    def _evidence(self, ref: str | None, lost: tuple[Evidence, ...]) -> Evidence | None:
        # A failed try used the same evidence ids as the next one, so check its own evidence first.
        stored = [self.evidence[ref].evidence] if ref in self.evidence else []
        return next((item for item in (*lost, *stored) if item.id == ref), None)

    def _model_calls(self, stages: Stages) -> Iterator[ModelCall]:
        yield from stages.extraction.calls if stages.extraction else ()
        yield from stages.search.calls if stages.search else ()
        yield from (call for attempt in stages.tries if attempt.draft for call in attempt.draft.calls)
        yield from (call for judged in stages.judged for call in judged.judgement.calls)
        for each in stages.passes:
            generated = self.generated(each.observed, stages.lost_evidence)
            yield from (call for tried in (generated.tries if generated else ()) for call in tried.calls)

    def _keys(self) -> Iterator[str]:
        for row in self.inputs.values():
            match row.arrival.payload:
                case (
                    WriteOutcome(observation=Observation(key=str(key)))
                    | Settlement(key=key)
                    | WriteDelay(key=key)
                ):
                    yield key
        for trace in self.tries:
            if trace.version:
                yield from (x.key for x in self.events_of(trace) if isinstance(x, e.AttemptEvent))
                yield from (p.action.key for p in trace.stages.passes if isinstance(p.action, StartWrite))


def _without_traceback(trace: Trace) -> Stages:
    """Hide tracebacks: they show source code and paths, and an exception's text can contain anything."""
    stages, hidden = trace.stages, _("An error occurred. Engineers and supervisors can read it here.")
    crashed = stages.error and trace.result in (Result.CRASHED, Result.PARKED)
    tries = tuple(each.replace(error=hidden) if each.error else each for each in stages.tries)
    return stages.replace(error=hidden if crashed else stages.error, tries=tries)


def _neighbours(first: Input) -> tuple[str | None, str | None]:
    """Order turns by their first input, because a write's outcome can arrive after a later turn starts."""
    inputs = Input.objects.filter(conversation_id=first.conversation_id)
    turns = inputs.values("turn").annotate(began=Min("number"))
    before = turns.filter(began__lt=first.number).order_by("-began").first()
    after = turns.filter(began__gt=first.number).order_by("began").first()
    return before["turn"] if before else None, after["turn"] if after else None
