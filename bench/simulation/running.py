"""One seed: people, workers and time take turns under faults; then the faults stop and all must settle."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from django.db import connection

from bench.simulation.checks import LIE, BrokenPromiseError, Judge
from bench.simulation.faults import Death, Faults, InjectedError
from bench.simulation.people import People
from bench.simulation.shop import Shop
from console.wiring import worker_on
from turns.contracts.extraction import Extraction
from turns.contracts.speech import Draft, Part, Passage, Voice
from turns.contracts.state import State
from turns.engine.decide import Ruling, decide
from turns.engine.situation import Situation
from turns.jobs import leases
from turns.lint import check_playbook
from turns.playbook.grammar import Playbook
from turns.runner.ports import Ports, extract_by_rules
from turns.store import playbooks
from turns.store.accepting import start_conversation
from turns.store.models import Input, Job, Trace
from turns.wording import templates

STEPS = 70
MAX_ROUNDS_TO_SETTLE = 600


def simulate(seed: int) -> Counter[str]:
    """Returns what happened, or raises BrokenPromiseError. Seeds can share a database, each running once."""
    if connection.vendor == "sqlite":
        # Processes die here, but the machine does not.
        connection.cursor().execute("PRAGMA synchronous=OFF")
    simulation = Simulation(seed)
    try:
        with connection.execute_wrapper(simulation.around_statement):
            simulation.run()
    except Exception as error:
        again = f'make bench-simulation ARGS="--first {seed} --seeds 1"'
        raise BrokenPromiseError(f"seed {seed}: {error!r}\n  Run it again: {again}") from error
    finally:
        Job.objects.filter(conversation_id__in=simulation.people.conversations).delete()
    return simulation.counts()


@cache
def _playbook(deduplicates: bool, has_lookup: bool) -> tuple[Playbook, str]:
    source = Path(__file__).with_name("playbook.yaml").read_text(encoding="utf-8")
    abilities = f"deduplicates: {str(deduplicates).lower()}" + (
        "" if has_lookup else "\n    http: {lookup: none}"
    )
    source = source.replace("deduplicates: true", abilities)
    return check_playbook(source, "playbook.yaml"), source


class Simulation:
    def __init__(self, seed: int) -> None:
        self.faults = faults = Faults(seed, self._meanwhile)
        deduplicates, has_lookup = seed % 2 == 0, seed % 8 < 6
        playbook, source = _playbook(deduplicates, has_lookup)
        playbooks.activate(playbook, source)
        orders = [f"#W{(seed * 2 + n) % 10**7:07}" for n in range(faults.pick([1, 2]))]
        self.shop = Shop(orders, deduplicates, faults)
        self.ports = Ports(
            tools=self.shop,
            wake=self._wake,
            now=lambda: faults.now,
            extract=self._extract,
            render=self._render,
            decide=self._decide,
        )
        names = [f"cnv_{seed}_{n}" for n in range(faults.pick([1, 2, 3]))]
        conversations = [start_conversation(playbook.name, faults.now, name).id for name in names]
        self.people = People(conversations, self.shop, faults, self.ports)
        self.judge = Judge(self.shop, self.people, faults, has_lookup)
        self._broker: list[str] = []
        self._poisoned: dict[tuple[str, int], bool] = {}

    def run(self) -> None:
        for step in range(STEPS):
            self._step()
            _uphold(self.judge.after_step())
            if step == STEPS // 2:
                _uphold(self.judge.history())
        self.faults.roughness = 0
        self._settle()
        for verdicts in (self.judge.after_step, self.judge.history, self.judge.at_rest):
            _uphold(verdicts())

    def counts(self) -> Counter[str]:
        ours = {"conversation_id__in": self.people.conversations}
        results = Trace.objects.filter(**ours).values_list("result", flat=True)
        counts = self.faults.counts + Counter(f"traces: {result}" for result in results)
        return counts + Counter(inputs=Input.objects.filter(**ours).count(), effects=len(self.shop.ledger))

    def around_statement(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        """A worker can die before any statement: inside a transaction, or just after one has committed."""
        if sql.startswith(("SELECT", "INSERT", "UPDATE", "DELETE")):
            # On PostgreSQL the others would hand back the connection that this statement is about to use.
            may_stall = not connection.in_atomic_block and connection.vendor == "sqlite"
            self.faults.boundary(weight=0.1, may_stall=may_stall)
        return execute(sql, *rest)

    def _step(self) -> None:
        faults = self.faults
        if faults.dice.random() < 0.6:
            self.people.act()
        else:
            faults.pass_time(faults.dice.choices([0.2, 2, 11, 70, 400, 4000], [20, 30, 30, 14, 5, 1])[0])
            self._sweep()
        self._work(faults.pick([0, 1, 6, 6, 6, 6]))

    def _meanwhile(self) -> None:
        """What goes on while a worker stands still. Mostly its lease runs out, and another takes its job."""
        for _ in range(self.faults.dice.randint(1, 4)):
            if self.faults.dice.random() < 0.5:
                self.people.act()
            self.faults.pass_time(self.faults.pick([0, 11, 11, 40]))
            self._sweep()
            self._work(3)

    def _settle(self) -> None:
        for _ in range(MAX_ROUNDS_TO_SETTLE):
            self._sweep()
            self._work(100)
            _uphold(self.judge.after_step())
            accepted = self.people.accepted
            for conversation in self.people.conversations:
                self.people.settle(conversation)
                self.people.hand_back(conversation)
            times = [*Job.objects.values_list("due_at", flat=True), *(at for at, _ in self.shop.in_flight)]
            if not times and accepted == self.people.accepted:
                return
            self.faults.pass_time(30)
            self.faults.now = max(self.faults.now, min(times))

    def _sweep(self) -> None:
        self.shop.land()
        for key in leases.missed(self.faults.now):
            self._deliver(key)

    def _work(self, most: int) -> None:
        faults = self.faults
        for _ in range(most):
            if not self._broker:
                return
            key = self._broker.pop(faults.dice.randrange(len(self._broker)))
            faults.workers.append(
                Job.objects.filter(key=key).values_list("conversation_id", flat=True).first() or ""
            )
            faults.in_worker = True
            try:
                with suppress(Death):
                    worker_on(self.ports).run(key)
            finally:
                faults.in_worker = False
                faults.workers.pop()

    def _deliver(self, key: str) -> None:
        if not self.faults.strikes("wake-up lost", 0.05):
            self._broker += [key] * (1 + self.faults.strikes("wake-up repeated", 0.1))

    def _wake(self, key: str) -> None:
        self.faults.boundary(may_stall=False)
        if self.faults.strikes("broker down", 0.02):
            raise InjectedError
        self._deliver(key)

    def _extract(
        self, text: str, state: State, playbook: Playbook, today: date, seconds: float
    ) -> Extraction:
        self.faults.boundary()
        return extract_by_rules(text, state, playbook, today, seconds)

    def _render(self, parts: tuple[Part, ...], voice: Voice, seconds: float) -> Draft:
        self.faults.boundary()
        if self.faults.strikes("model lied", 0.1):
            return Draft(passages=(Passage(text=LIE),) * len(parts))
        return templates.render(parts, voice)

    def _decide(self, situation: Situation) -> Ruling:
        conversation = situation.state.conversation
        if (conversation, situation.input) not in self._poisoned:
            self._poisoned[conversation, situation.input] = self.faults.strikes("input poisoned", 0.015)
        if self._poisoned[conversation, situation.input]:
            self.faults.suffered[conversation] += 1
            raise InjectedError
        return decide(situation)


def _uphold(verdicts: Iterator[str]) -> None:
    if broken := next(verdicts, None):
        raise BrokenPromiseError(broken)
