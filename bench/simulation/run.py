"""One seed: people, workers and time take turns under faults; then the faults stop and all must settle."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import cache, partial
from pathlib import Path
from typing import Any

from django.db import connection
from django.test import override_settings

from bench.simulation.chatwoot import Chatwoot
from bench.simulation.checks import LIE, BrokenPromiseError, Judge
from bench.simulation.faults import STEPS, Faults, InjectedError, Weights, WorkerDied
from bench.simulation.history_checks import check_finished, check_history
from bench.simulation.kinds import KINDS
from bench.simulation.people import OUT_OF_CODES, People
from bench.simulation.record import USUAL, Record, Thresholds
from bench.simulation.shop import Shop
from bench.simulation.staff import Staff
from bench.simulation.tools import FaultyTools
from bench.simulation.wiring import connected
from bench.simulation.world import World
from console.site.wiring import worker_on
from turns.core.contracts.extraction import Extraction
from turns.core.contracts.replies import Draft, Part, Passage, Voice
from turns.core.contracts.statuses import ControlMode
from turns.core.engine.context import TurnContext
from turns.core.engine.decide import PassResult, decide
from turns.core.playbook.loader import parse_playbook
from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import ReaderContext
from turns.core.replies import templates
from turns.pipeline.jobs import leases
from turns.pipeline.jobs.worker import Handler
from turns.pipeline.ports import Ports
from turns.store import playbooks, statements
from turns.store.models import AttemptRecord, Conversation, ErasureKey, Job, Trace

CONVERSATIONS = (1, 1, 1, 2, 2, 3)  # how many a seed may begin with
MAX_ROUNDS_TO_SETTLE = 600
DAY = 24 * 3600

_FREE_JOBS = "SELECT key FROM turns_job WHERE due_at <= %s AND (leased_until IS NULL OR leased_until <= %s)"


@override_settings(SECRET_KEY="simulation")  # keys and ids come from it, and a seed must repeat
def simulate(seed: int, weights: Weights | None = None, steps: int = STEPS) -> Counter[str]:
    """Returns what happened, or raises BrokenPromiseError. Seeds can share a database, each running once."""
    if connection.vendor == "sqlite":
        # Processes die here, but the machine does not.
        connection.cursor().execute("PRAGMA synchronous=OFF")
    simulation = Simulation(seed, weights or {})
    try:
        with (
            connected(simulation.world, simulation.chatwoot),
            connection.execute_wrapper(simulation.around_statement),
        ):
            simulation.run(steps)
    except Exception as error:
        again = f'make bench-simulation ARGS="--first {seed} --seeds 1 --steps {steps}"'
        raise BrokenPromiseError(f"seed {seed}: {error!r}\n  Run it again: {again}") from error
    finally:
        Job.objects.filter(conversation_id__in=simulation.people.customers).delete()
        simulation.staff.resume()
        simulation.chatwoot.remove()
        # With a key, workers run one more statement, and so a later seed would draw other faults.
        ErasureKey.objects.all().delete()
    return simulation.counts()


def playbook_source(deduplicates: bool, has_lookup: bool, has_condition: bool, thresholds: Thresholds) -> str:
    http: dict[str, object] = {} if has_lookup else {"lookup": "none"}
    if has_condition:
        http["failure"] = {"when": "has(answer.error)"}
    abilities = f"deduplicates: {json.dumps(deduplicates)}\n    http: {json.dumps(http)}"
    source = Path(__file__).with_name("playbook.yaml").read_text(encoding="utf-8")
    for usual, chosen in zip(USUAL, thresholds, strict=True):
        source = source.replace(f"running_total > {usual},", f"running_total > {chosen},")
    return source.replace("deduplicates: true", abilities)


_parse = cache(parse_playbook)


class Simulation:
    def __init__(self, seed: int, weights: Weights) -> None:
        self.faults = faults = Faults(seed, weights, self._meanwhile)
        deduplicates = seed % 2 == 0
        # Some playbooks count on a receipts route that the shop does not have.
        has_lookup, has_receipts = [(True, True), (True, False), (True, True), (False, False)][seed // 2 % 4]
        self._abilities = (deduplicates, has_lookup, faults.pick([True, False]))
        self._activate(USUAL)
        self.record = Record()
        self.shop = Shop(seed, deduplicates, has_receipts, faults)
        self.judge = Judge(self.shop, self.record)
        ports = Ports(
            tools=FaultyTools(self.shop, self.judge, self.record, faults),
            wake=self._wake,
            now=lambda: faults.now,
            read=self._read,
            render=self._render,
            decide=self._decide,
        )
        self.world = world = World(seed, faults, self.record, self.shop, self.judge, ports)
        self.staff = Staff(world, self._activate)
        self.chatwoot = Chatwoot(world)
        self.people = People(world, self.staff, self.chatwoot)
        self._worker = worker = worker_on(ports)
        worker.handlers = {kind: partial(self._handle, handler) for kind, handler in worker.handlers.items()}
        self._broker: list[str] = []
        self._poisoned: dict[tuple[str, int], bool] = {}

    def run(self, steps: int) -> None:
        conversations = self.faults.pick(CONVERSATIONS)
        for _ in range(conversations):
            self.people.arrive()
        for _ in range(conversations * steps):
            self._step()
            _raise_first(self.judge.after_step())
        self.faults.enabled = False
        self._settle()
        for conversation in self.people.present():
            _raise_first(check_history(conversation, self.faults))
            _raise_first(check_finished(conversation, self.world.submitted[conversation.id]))
            if chat := self.people.help_desk.get(conversation.id):
                _raise_first(chat.check_deliveries())
            if agent := self.people.customers[conversation.id].agent:
                agent.read_lookups()
        _raise_first(self.judge.after_step())
        _raise_first(self.judge.at_rest())

    def counts(self) -> Counter[str]:
        assert self.faults.counts.keys() <= {*KINDS}, self.faults.counts.keys() - {*KINDS}
        traces = Trace.objects.filter(conversation_id__in=self.people.customers)
        paid = [self.people.customers[write.conversation] for write in self.shop.ledger]
        totals = {
            "payments: in all": len(paid),
            "payments: through an agent": sum(each.agent is not None for each in paid),
            "payments: in the help desk": sum(each.chat.name in self.people.help_desk for each in paid),
            "payments: after a code": sum(not each.signed_in for each in paid),
            "totals: inputs by people": self.world.submitted.total(),
            "totals: writes started": len(self.record.started),
            "totals: failures corrected": len(self.record.corrected),
            "totals: codes mailed": len(self.record.mail),
            "totals: holds": len(self.record.holds),
        }
        results = Counter(f"traces kept: {result}" for result in traces.values_list("result", flat=True))
        return Counter({**self.faults.counts, **results, **totals})

    def around_statement(
        self, execute: Callable[..., Any], sql: str, values: object, many: bool, context: Any
    ) -> Any:
        """A worker can die before any statement: inside a transaction, or just after one has committed."""
        if self.faults.in_worker and sql.startswith(("SELECT", "INSERT", "UPDATE", "DELETE")):
            database = context["connection"]
            # On PostgreSQL the others would hand back the connection that this statement is about to use.
            may_stall = not database.in_atomic_block and database.vendor == "sqlite"
            self.faults.boundary(weight=0.1, may_stall=may_stall)
        return execute(sql, values, many, context)

    def _activate(self, thresholds: Thresholds) -> None:
        source = playbook_source(*self._abilities, thresholds)
        version = playbooks.activate(_parse(source), source)
        # Cached now: a worker's query for it would draw a fault, and make this seed depend on earlier ones.
        playbooks.playbook_of(version.id)

    def _step(self) -> None:
        faults = self.faults
        if faults.random.random() < 0.7:
            self.people.act()
        else:
            faults.pass_time(faults.random.choices([0.2, 2, 11, 70, 400, 4000], [20, 30, 30, 14, 5, 1])[0])
        self._sweep()
        self._work(faults.pick([0, 1, 6, 6, 6, 6]))

    def _meanwhile(self) -> None:
        """What goes on while a worker is stalled. Mostly its lease runs out, and another takes its job."""
        self.people.observe(self.faults.workers[-1])
        for _ in range(self.faults.random.randint(1, 4)):
            if self.faults.random.random() < 0.5:
                self.people.act()
            self.faults.pass_time(self.faults.pick([0, 11, 11, 40]))
            self._sweep()
            self._work(3)

    def _settle(self) -> None:
        self.staff.resume()
        for _ in range(MAX_ROUNDS_TO_SETTLE):
            self._sweep()
            self._work(100)
            _raise_first(self.judge.after_step())
            for conversation in self.people.present():
                self._tidy_up(conversation)
            webhooks = [at for chat in self.people.help_desk.values() for at in chat.due_times]
            elsewhere = [*webhooks, *(at for at, _ in self.shop.later)]
            if not (times := [*Job.objects.values_list("due_at", flat=True), *elsewhere]):
                return
            # After a person settles a write, it is looked up for a week. A few of those lookups will do.
            ours = AttemptRecord.objects.filter(conversation_id__in=self.people.customers)
            is_quiet = not (self._broker or elsewhere or ours.filter(settled_at=None).exists())
            self.faults.pass_time(2 * DAY if is_quiet else 30)
            self.faults.now = max(self.faults.now, min(times))

    def _tidy_up(self, conversation: Conversation) -> None:
        if chat := self.people.help_desk.get(conversation.id):
            jobs = Job.objects.filter(conversation=conversation, kind__in=(Job.Kind.WORK, Job.Kind.DELIVER))
            if chat.due_times or jobs.exists():
                return
            _raise_first(chat.check_status(conversation))
        if conversation.state.control_reason == OUT_OF_CODES:
            self.faults.pass_time(DAY)
        self.staff.settle(conversation)
        self.people.hand_back(conversation)

    def _sweep(self) -> None:
        self.shop.catch_up()
        for chat in self.people.help_desk.values():
            chat.catch_up()
        # The real sweep costs more, and has work only if a free job has no wake-up on its way.
        now = self.faults.now
        if any(key not in self._broker for (key,) in statements.run(_FREE_JOBS, now, now)):
            for key in leases.missed(now):
                self._deliver(key)

    def _work(self, most: int) -> None:
        faults = self.faults
        for _ in range(most):
            if not self._broker:
                return
            key = self._broker.pop(faults.random.randrange(len(self._broker)))
            faults.workers.append("")
            faults.in_worker = True
            try:
                with suppress(WorkerDied):
                    self._worker.run(key)
            finally:
                faults.in_worker = False
                conversation = faults.workers.pop()
            self.people.observe(conversation)

    def _handle(self, handler: Handler, job: Job) -> timedelta | None:
        """Only the claim shows the conversation: a job can appear while its worker stalls before that."""
        self.faults.workers[-1] = job.conversation_id or ""
        return handler(job)

    def _deliver(self, key: str) -> None:
        if not self.faults.occurs("wake-up lost", 0.05):
            self._broker += [key] * (1 + self.faults.occurs("wake-up repeated", 0.1))

    def _wake(self, key: str) -> None:
        self.faults.boundary(may_stall=False)
        if self.faults.occurs("broker down", 0.02):
            raise InjectedError
        self._deliver(key)

    def _read(self, context: ReaderContext, seconds: float) -> Extraction:
        self.faults.boundary()
        self.record.note_read(context.state.conversation, context.text)
        return read_without_model(context)

    def _render(self, parts: tuple[Part, ...], voice: Voice, seconds: float) -> Draft:
        self.faults.boundary()
        if self.faults.occurs("model lied", 0.1):
            return Draft(passages=(Passage(text=LIE),) * len(parts))
        return templates.render(parts, voice)

    def _decide(self, context: TurnContext) -> PassResult:
        # Reading a message can itself hand the conversation over.
        if context.state.control is ControlMode.ASSISTANT or context.state.last_message == context.input:
            self.record.note_decided(context.state.conversation, context.input, context.state.unread)
        conversation = context.state.conversation
        if (conversation, context.input) not in self._poisoned:
            self._poisoned[conversation, context.input] = self.faults.occurs("input poisoned", 0.015)
        if self._poisoned[conversation, context.input]:
            self.faults.failed_tries[conversation] += 1
            raise InjectedError
        return decide(context)


def _raise_first(complaints: Iterator[str]) -> None:
    if broken := next(complaints, None):
        raise BrokenPromiseError(broken)
