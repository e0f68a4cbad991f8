"""The real runner, store and example back ends, with a clock and a worker that the test drives."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache

import pytest

from console.demo.backends import Crm, Shop, serve
from console.demo.examples import example_source
from console.site.wiring import worker_on
from turns.adapters.tools import HttpTools
from turns.channels.delivery.receipts import record_fetched
from turns.core.contracts.inputs import Change, ControlChange, Correction, CustomerMessage, Decision, Operator
from turns.core.playbook.loader import parse_playbook
from turns.pipeline.ports import Ports, site_ports
from turns.pipeline.submit import submit
from turns.pipeline.wait import refusal_of, trace_of
from turns.store import playbooks
from turns.store.inputs import start_conversation
from turns.store.models import ApprovalRecord, AttemptRecord, Conversation, Job, Message, Trace
from turns.store.queries import all_requests, replies_of
from turns.store.verify import first_mismatch

ADA = "ada.park@example.com"
SAM = Operator(id="901", name="sam")
KIM = Operator(id="902", name="kim")
LEE = Operator(id="903", name="lee")

_parse = cache(parse_playbook)


class World:
    """Jobs run only in `settle`, or at once when `eager` is set, as the API and the pages need."""

    def __init__(self):
        self.time = datetime(2026, 3, 2, 15, tzinfo=UTC)
        self.eager = False
        self.around = lambda request, proceed: proceed()
        self.store = Shop.sample()
        self.shop = serve(self.store, around=lambda request, proceed: self.around(request, proceed))
        self.crm = serve(Crm())
        self.tools = HttpTools(
            {"WARRANT_CONNECTION_SHOP_URL": self.shop.url, "WARRANT_CONNECTION_CRM_URL": self.crm.url}
        )
        self.ports = Ports(tools=self.tools, wake=self._wake, now=lambda: self.time)
        self._settling = False
        for name in ("retail", "leads"):
            self.load(example_source(name))

    def load(self, source):
        return playbooks.activate(_parse(source), source)

    def swap(self, **ports):
        self.ports = replace(self.ports, **ports)

    def chat(self, playbook="retail"):
        return Chat(self, start_conversation(playbook, self.time).id)

    def run(self, job):
        worker_on(self.ports).run(job.key)

    def settle(self):
        """Run jobs until none is due."""
        self._settling = True
        try:
            for _ in range(500):
                free = Job.objects.filter(due_at__lte=self.time).exclude(leased_until__gt=self.time)
                job = free.order_by("due_at", "kind", "key").first()
                if job is None:
                    return
                self.run(job)
            raise AssertionError("the jobs never came to rest")
        finally:
            self._settling = False

    def wait(self, **span):
        """Let time pass, running each job when it falls due."""
        end = self.time + timedelta(**span)
        self.settle()
        while times := [
            due
            for job in Job.objects.all()
            if (due := max(job.due_at, job.leased_until or job.due_at)) <= end
        ]:
            self.time = max(self.time, min(times))
            self.settle()
        self.time = end

    def close(self):
        self.tools.close()
        self.shop.close()
        self.crm.close()

    def _wake(self, key):
        if self.eager and not self._settling:
            self.settle()


class Chat:
    def __init__(self, world, conversation_id):
        self.world = world
        self.id = conversation_id

    def post(self, payload):
        """Store an input, or a customer's text, without working it."""
        return submit(
            self.id, CustomerMessage(text=payload) if isinstance(payload, str) else payload, self.world.ports
        )

    def say(self, *texts):
        """Send each message and read its reply, as a customer would. Returns the last reply."""
        for text in texts:
            stored = self.post(text)
            self.world.settle()
            replies = replies_of(stored.turn)
            record_fetched(replies)
        return " ".join(reply.text for reply in replies)

    def press(self, label):
        """Press the latest choice whose label contains this. Returns the reply."""
        offered = (choice for message in self._sent[::-1] for choice in message.choices)
        return self.say(CustomerMessage(text="", choice=next(c.id for c in offered if label in c.label)))

    @property
    def choices(self):
        """The labels that the last reply offers."""
        return [choice.label for choice in self._sent[-1].choices]

    @property
    def _sent(self):
        return list(Message.objects.filter(conversation_id=self.id, role="assistant").order_by("number"))

    def act(self, payload):
        """Work an input. Returns its refusal's code, if it was refused."""
        stored = self.post(payload)
        self.world.settle()
        refusal = refusal_of(trace_of(stored))
        return refusal and refusal.code

    def decide(self, approve=True, by=SAM, approval=None):
        return self.act(Decision(approval=(approval or self.approvals[-1]).id, approve=approve, by=by))

    def correct(self, slot, value, scope=None, by=LEE, base_version=None):
        base_version = self.state.version if base_version is None else base_version
        changes = (Change(slot=slot, value=value, scope=scope),)
        return self.act(Correction(base_version=base_version, reason="misheard", changes=changes, by=by))

    def take_over(self):
        return self.act(ControlChange(kind="take_over", by=SAM))

    def hand_back(self):
        return self.act(ControlChange(kind="hand_back", by=SAM))

    @property
    def state(self):
        return Conversation.objects.get(id=self.id).state

    @property
    def requests(self):
        return all_requests(self.state)

    @property
    def approvals(self):
        return list(ApprovalRecord.objects.filter(conversation_id=self.id).order_by("version"))

    @property
    def attempts(self):
        rows = AttemptRecord.objects.filter(conversation_id=self.id)
        return sorted(rows, key=lambda row: (row.intended_at, row.scope, row.write.step))

    @property
    def traces(self):
        return list(Trace.objects.filter(conversation_id=self.id).order_by("id"))

    @property
    def replies(self):
        """Everything that the assistant has said. Reading it counts as the customer seeing it."""
        messages = self._sent
        record_fetched(messages)
        return [message.text for message in messages]


@pytest.fixture
def world(db):
    """Whatever a test does in it, every stored version must still be the fold of its events."""
    world = World()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site_ports, "provider", lambda: world.ports)
        yield world
    world.close()
    assert not [
        found for conversation in Conversation.objects.all() if (found := first_mismatch(conversation))
    ]
