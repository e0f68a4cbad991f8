"""A conversation in memory with the example airline in this process."""

import json
from datetime import UTC, datetime
from functools import cache

from console.demo.backends import Airline, RefusalError
from console.demo.backends.wire import decode, encode
from console.demo.examples import example_source
from tests.console.demo.retail.visits import Visit
from turns.adapters.tools.requests import typed
from turns.core.contracts.events import StartAgent
from turns.core.contracts.evidence import Observation
from turns.core.contracts.inputs import AgentCall, Identification
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.loader import parse_playbook

NOW = datetime(2026, 3, 2, 15, tzinfo=UTC)
ADA, BEN = "ada_park_1001", "ben_okafor_1002"


@cache
def airline():
    return parse_playbook(example_source("airline"))


class AirlineVisit(Visit):
    def __init__(self, backend=None, playbook=None):
        super().__init__(backend or Airline.sample(lambda: NOW), playbook or airline())

    def call(self, name, tool, arguments, key=None):
        sent = typed(self.rehearsal.playbook.tools[name], json.loads(encode(arguments)))
        sent = json.loads(encode(sent), parse_float=lambda text: decode(text.removesuffix(".0").encode()))
        seen = {"tool": name, "arguments": json.loads(encode(arguments))}
        try:
            result = json.loads(encode(self.shop.call(name, sent)))
        except RefusalError as refusal:
            return Observation(**seen, status=AttemptStatus.FAILURE, error=str(refusal))
        return Observation(**seen, status=AttemptStatus.SUCCESS, result=result)


class AgentVisit(AirlineVisit):
    """An outside agent drives it, for a customer whom the channel vouches for."""

    def __init__(self, user_id, backend=None):
        super().__init__(backend)
        self.rehearsal.apply([StartAgent()])
        self.rehearsal.take(Identification(values={"user_id": user_id}, voucher="site"))

    def propose(self, tool, **arguments):
        """The customer agrees and approvers approve. Returns the codes of what blocked the call."""
        commit = self.rehearsal.take(AgentCall(tool=tool, arguments=arguments))
        assert commit.stages.error is None, commit.stages.error
        if self.rehearsal.state.asked and self.rehearsal.state.asked.kind == "confirm":
            self.say("yes")
        self.needed_approval = bool(self.rehearsal.approvals)
        while self.rehearsal.approvals:
            self.approve()
        return [reason.code for event in commit.events for reason in getattr(event, "reasons", ())]
