"""Properties of the pure engine, under any signals and any other inputs in any order."""

from dataclasses import replace
from datetime import timedelta

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.core.engine.contexts import EMPTY, NOW, PLAYBOOK
from turns.core.contracts import events as e
from turns.core.contracts import inputs as i
from turns.core.contracts.base import digest
from turns.core.contracts.evidence import Observation, Observed
from turns.core.contracts.extraction import Doubt, Signal, SignalKind, Understanding, Unresolved
from turns.core.contracts.replies import Voice
from turns.core.contracts.state import ObservationRef, ResourceState
from turns.core.engine import input_events, invariants
from turns.core.engine.context import TurnContext
from turns.core.engine.decide import decide
from turns.core.engine.merge import next_version
from turns.core.engine.message_events import events_for_message
from turns.core.replies.templates import render
from turns.store.codecs import EVENTS

VALUES = {
    "account": ["A1", "A2", "A3", "A4"],
    "amount": ["200.00", "700.00", "2500.00", "6000.00", "9500.00"],
    "phone": ["+12025550100", "+12025550101"],
}
# A3 is frozen, and A4 does not exist.
RECORDS = {name: {"balance": 9000, "frozen": name == "A3"} for name in ("A1", "A2", "A3")}
SUBJECTS = {
    "decline": VALUES,
    "shorthand": ["account", "amount"],
    "grant": ["call"],
    "refuse": ["call"],
    "start": PLAYBOOK.tasks,
    "withdraw": [None, *PLAYBOOK.tasks],
    "question": ["hours"],
}
INFORMS = [("inform", slot, value) for slot, values in VALUES.items() for value in values]
MEANINGS = INFORMS + [
    (kind, subject, None) for kind in SignalKind if kind != "inform" for subject in SUBJECTS.get(kind, [None])
]
doubts = st.builds(Unresolved, doubt=st.sampled_from(Doubt), subject=st.sampled_from([None, *VALUES]))
people = st.sampled_from([i.Operator(id=name, name=name) for name in ("sam", "kim")])


class Conversation(RuleBasedStateMachine):
    """Stands in for the pipeline, with no store, no language and no clock."""

    def __init__(self):
        super().__init__()
        self.context = TurnContext(EMPTY, PLAYBOOK, {}, NOW, 0)
        self.outage = self.superseded = False
        self.yeses, self.approvers, self.used = set(), {}, set()
        self.started, self.succeeded, self.told = [], [], []

    @property
    def state(self):
        return self.context.state

    @rule(
        said=st.lists(st.sampled_from(MEANINGS), max_size=4),
        unresolved=st.lists(doubts, max_size=1),
        seen=st.booleans(),
    )
    def say(self, said, unresolved=(), seen=True):
        number = self.context.input + 1
        signals = tuple(
            Signal(kind=kind, subject=subject, value=value, evidence=f"{number}.{n}")
            for n, (kind, subject, value) in enumerate(said, 1)
        )
        self.yeses |= {signal.evidence for signal in signals if signal.kind == "affirm" and seen}
        heard = Understanding(signals=signals, unresolved=tuple(unresolved))
        silent = self.state.control == "person"
        message = i.CustomerMessage(text="", seen=number * seen)
        self.work(lambda at: input_events.InputEvents() if silent else events_for_message(at, heard, message))

    @rule(
        account=st.sampled_from(VALUES["account"][:2]),
        amount=st.sampled_from(VALUES["amount"][:3]),
        yes=st.booleans(),
    )
    def ask_for_a_payout(self, account, amount, yes):
        self.take(i.ControlChange(kind="hand_back", by=i.Operator(id="lee", name="lee")))
        self.say([("start", "payout", None), ("inform", "account", account), ("inform", "amount", amount)])
        if yes:
            self.say([("affirm", None, None)])

    @rule()
    def ask_for_a_callback(self):
        self.say([("start", "callback", None), INFORMS[-1], ("grant", "call", None)])
        self.say([("affirm", None, None)])

    @precondition(lambda self: any(request.approval for request in self.state.requests))
    @rule(by=people, approve=st.sampled_from([True, True, False]))
    def vote(self, by, approve):
        approval = next(request.approval for request in self.state.requests if request.approval)
        self.approvers.setdefault((approval.id, digest(approval.write.values)), set()).update(
            [by.id] * approve
        )
        self.take(i.Decision(approval=approval.id, approve=approve, by=by))

    @precondition(lambda self: self.waiting())
    @rule(holdup=st.sampled_from([None, None, None, "busy", "stale"]))
    def start_a_write(self, holdup):
        request = self.waiting()[0]
        attempt, values = request.attempt, request.attempt.write.values
        if holdup:
            self.take(i.WriteDelay(key=attempt.key, cause=holdup))
            return
        assert invariants.check_start(self.state, request) == ()
        assert attempt.confirmation in self.yeses - self.used
        amount = float(values.get("amount", 0))
        assert len(self.approvers.get((attempt.approval, digest(values)), ())) >= (amount > 500) + (
            amount > 2000
        )
        assert values.items() <= self.current_values(request).items()
        self.used.add(attempt.confirmation)
        self.started.append(attempt)
        self.commit(self.state, [e.StartAttempt(scope=request.scope, key=attempt.key)])

    @precondition(lambda self: self.started)
    @rule(
        back=st.integers(1, 2),
        status=st.sampled_from(["success", "failure", "unknown"]),
        by=st.none() | people,
    )
    def learn_an_outcome(self, back, status, by):
        attempt = self.started[-back:][0]
        if by:
            self.take(i.Settlement(key=attempt.key, happened=status == "success", grounds="ledger", by=by))
        else:
            observation = Observation(tool=attempt.write.tool, arguments={}, status=status, key=attempt.key)
            self.take(i.WriteOutcome(observation=observation))

    @rule(inform=st.sampled_from(INFORMS), clear=st.booleans(), by=people)
    def correct(self, inform, clear, by):
        scope = self.state.requests[-1].scope if self.state.requests else None
        change = i.Change(slot=inform[1], value=None if clear else inform[2], scope=scope)
        self.take(i.Correction(base_version=self.state.version, reason="misheard", changes=(change,), by=by))

    @rule(kind=st.sampled_from(["take_over", "hand_back"]), by=people)
    def change_control(self, kind, by):
        self.take(i.ControlChange(kind=kind, by=by))

    @rule(
        hours=st.sampled_from([0, 25]), outage=st.sampled_from([False, False, True]), superseded=st.booleans()
    )
    def move_on(self, hours, outage, superseded):
        self.context = replace(self.context, now=self.context.now + timedelta(hours=hours))
        self.outage, self.superseded = outage, superseded
        self.take(i.Wake())

    @invariant()
    def each_success_is_sent_once_or_still_queued(self):
        owed = [part.receipt.evidence for part in self.state.owed if part.receipt]
        assert sorted(self.told + owed) == sorted(self.succeeded)

    def waiting(self):
        return [request for request in self.state.requests if request.attempt and not request.attempt.started]

    def current_values(self, request):
        slots = {name: slot.value for name, slot in {**self.state.slots, **request.slots}.items()}
        return slots | {name: permission.granted for name, permission in self.state.permissions.items()}

    def take(self, payload):
        self.work(lambda context: input_events.events_for_input(context, payload))

    def work(self, events_for_input):
        base, events = self.state, []
        self.context = replace(self.context, input=self.context.input + 1)

        def add(more, evidence=()):
            events.extend(more)
            observed = {item.id: item.observation for item in evidence if isinstance(item, Observed)}
            self.context = replace(
                self.context.after(more), observations=self.context.observations | observed
            )

        add(
            input_events.expire_approvals(
                base, i.AcceptedInput(number=0, accepted_at=self.context.now, payload=i.Wake())
            )
        )
        taken = events_for_input(self.context)
        add(taken.events, taken.evidence)
        action = self.run_until_waiting(add)
        if action.type != "wait" and self.superseded:
            add([e.DropDraft()])
        elif action.type != "wait":
            assert all(passage.text for passage in render(action.parts, Voice(language="en")).passages)
            self.told += [part.receipt.evidence for part in action.parts if part.receipt]
            add([e.SendReply(question=action.question, standings=action.standings)])
        else:
            assert not self.state.unanswered or action.reason in ("PERSON_IN_CONTROL", "WRITE_UNDER_WAY")
        self.superseded &= action.type == "wait"
        self.succeeded += [
            event.evidence for event in events if event.type == "settle" and event.status == "success"
        ]
        candidate = self.state
        self.commit(base, events)
        assert self.state == candidate.replace(version=base.version + 1)

    def run_until_waiting(self, add):
        for count in range(10, 70):
            ruling = decide(self.context)
            assert ruling.violations == ()
            assert decide(self.context).events == ruling.events
            add(ruling.events)
            action, number = ruling.action, self.context.input
            if action.type == "read":
                record = RECORDS.get(action.arguments["account"])
                status = "unknown" if self.outage else "success" if record else "failure"
                seen = Observation(tool=action.tool, arguments=action.arguments, status=status, result=record)
                reading = ObservationRef(
                    evidence=f"{number}.{count}", arguments=digest(action.arguments), status=status
                )
                observe = e.Observe(scope=action.scope, step=action.step, reading=reading)
                add([observe], [Observed(id=reading.evidence, observation=seen)])
            elif action.type == "look":
                look = ResourceState(resource=action.resource, revision=0, total="0", input=number)
                add([e.RecordResourceState(scope=action.scope, look=look, stale=(1,))])
            elif action.type in ("reply", "hand_over", "wait"):
                return action
        raise AssertionError("the turn never came to rest")

    def commit(self, base, events):
        """From the events as they would be stored, and nothing else."""
        state, _ = next_version(base, EVENTS.decode(EVENTS.encode(tuple(events))))
        self.context = replace(self.context, state=state)


TestAnyInputs = Conversation.TestCase
TestAnyInputs.settings = settings(
    max_examples=60,
    stateful_step_count=30,
    derandomize=True,
    database=None,
    phases=[Phase.generate],  # shrinking a whole conversation takes minutes
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
