"""One attempt to process an input."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property, partial

from turns.core.contracts.events import Event
from turns.core.contracts.evidence import Evidence, Observed
from turns.core.contracts.state import State
from turns.core.contracts.trace import Pass, Stages
from turns.core.engine.context import TurnContext
from turns.core.engine.merge import fold
from turns.core.playbook.model import Playbook
from turns.pipeline.ports import Ports
from turns.pipeline.stopwatch import Stopwatch
from turns.pipeline.version import WARRANT_VERSION
from turns.store.models import Input


class InputRun:
    """Keeps each stage's result as it runs, so that a crash is traced as fully as a commit."""

    def __init__(self, base: State, stored: Input, ports: Ports) -> None:
        self.base = base
        self.stored = stored
        self.ports = ports
        self.repository = ports.repository
        self.watch = Stopwatch()
        self.events: list[Event] = []
        self.evidence: list[Evidence] = []
        now, identity = ports.now(), ports.identity_check()
        self.stages = Stages(
            warrant=WARRANT_VERSION, playbook=base.playbook, planned_at=now, identity_check=identity
        )
        self.context = TurnContext(
            base, self.repository.playbook_of(base.playbook), {}, now, stored.number, identity
        )

    def load_records(self) -> None:
        """Give the engine the stored records beyond the state. Parking an input does without them."""
        self.context = replace(
            self.context,
            observations=self.repository.observations_of(self.base),
            load_closed=cache(partial(self.repository.closed_requests, self.base)),
            load_newer_playbook=self._load_newer_playbook,
        )

    def add(self, events: Iterable[Event], evidence: Iterable[Evidence] = ()) -> None:
        events, evidence = list(events), list(evidence)
        if not (events or evidence):
            return
        self.events += events
        self.evidence += evidence
        observed = {item.id: item.observation for item in evidence if isinstance(item, Observed)}
        self.context = replace(
            self.context,
            state=fold(self.context.state, events),
            observations={**self.context.observations, **observed},
        )

    def trace(self, **stages: object) -> None:
        self.stages = self.stages.replace(**stages)

    def trace_pass(self, record: Pass) -> None:
        self.trace(passes=(*self.stages.passes, record.replace(microseconds=self.watch.lap())))

    def seconds_left(self) -> float:
        """Of the time that models may take for this input."""
        return self.ports.model_seconds - self.watch.seconds

    @cached_property
    def active_version(self) -> str:
        return self.repository.active_id(self.context.playbook.name)

    def newer_version(self) -> str | None:
        if self.active_version != self.context.state.playbook:
            self.trace(newer_playbook=self.active_version)
        return self.stages.newer_playbook

    def _load_newer_playbook(self) -> Playbook | None:
        newer = self.newer_version()
        return self.repository.playbook_of(newer) if newer else None
