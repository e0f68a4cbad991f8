"""A conversation in memory with a shop in this process, which is all that a playbook's rules need."""

import json
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache

from console.demo.backends import Shop
from console.demo.backends.backend import RefusalError
from console.demo.examples import example_source
from turns.core.contracts.actions import Reply
from turns.core.contracts.evidence import Observation
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.loader import parse_playbook
from turns.pipeline.dry_run.conversation import DryRun
from turns.pipeline.ports import Ports

ADA = "ada.park@example.com"
BEN = "ben.okafor@example.com"
ELIN = "elin.berg@example.com"


@cache
def retail():
    return parse_playbook(example_source("retail"))


def _as_json(value):
    return json.loads(json.dumps(value, default=float))


class Visit:
    def __init__(self, shop=None, playbook=None, **ports):
        self.shop = shop or Shop.sample()
        now = datetime(2026, 3, 2, 15, tzinfo=UTC)
        self.rehearsal = DryRun(playbook or retail(), Ports(self, None, lambda: now, **ports))
        self.writes = []
        self.reasons = []  # of the parts of the last reply

    def call(self, name, tool, arguments, key=None):
        seen = {"tool": name, "arguments": _as_json(arguments)}
        try:
            result = _as_json(getattr(self.shop, name)(**arguments))
        except RefusalError as refusal:
            return Observation(**seen, status=AttemptStatus.FAILURE, error=str(refusal))
        return Observation(**seen, status=AttemptStatus.SUCCESS, result=result)

    def say(self, *texts):
        """Returns the last reply."""
        return [self._finish(self.rehearsal.say(text)) for text in texts][-1]

    def take(self, payload):
        return self._finish(self.rehearsal.take(payload))

    def approve(self):
        return self._finish(self.rehearsal.decide(approve=True))

    def value(self, slot):
        held = self.rehearsal.requests[-1].slots.get(slot)
        return held and held.value

    def _finish(self, commit):
        while self.rehearsal.attempts:
            write = self.rehearsal.attempts[0].write
            arguments = {k: Decimal(v) if k == "amount" else v for k, v in write.values.items()}
            outcome = self.call(write.tool, None, arguments)
            self.writes.append((write.tool, write.values))
            commit = self.rehearsal.fake_outcome(outcome.status, outcome.result)
        self.stages = commit.stages
        assert commit.stages.error is None, commit.stages.error
        assert all(attempt.passed for attempt in commit.stages.tries), [
            v.findings or commit.stages.tries[0].error for v in commit.stages.tries[0].validations
        ]
        action = commit.stages.passes[-1].action
        self.reasons = [part.reason for part in action.parts] if isinstance(action, Reply) else []
        return commit.text
