"""A conversation that an outside agent drives."""

from tests.world import ADA, SAM, Chat
from turns.core.contracts.inputs import AgentCall, AgentDraft, Decision, Identification
from turns.pipeline.wait import refusal_of, trace_of
from turns.store.agent_calls import call_report
from turns.store.inputs import start_conversation


class Guarded(Chat):
    def __init__(self, world, playbook="retail", email=ADA):
        super().__init__(world, start_conversation(playbook, world.time, agent=True).id)
        if email:
            self.act(Identification(values={"email": email}, voucher="site"))

    def call(self, tool, **arguments):
        """The customer sees whatever Warrant says about it."""
        trace = self._work(AgentCall(tool=tool, arguments=arguments))
        return call_report(trace, refusal_of(trace))

    def refund(self, amount, order="#W1000003"):
        return self.call("issue_refund", order_id=order, amount=amount)

    def poll(self, report):
        (trace,) = (each for each in self.traces if f"call_{each.input}" == report.id)
        return call_report(trace, refusal_of(trace))

    def draft(self, text):
        """The checks that vetoed it."""
        attempt = self._work(AgentDraft(text=text)).stages.tries[0]
        return {finding.check for validation in attempt.validations for finding in validation.findings}

    def approve_having_read(self):
        approval, last = self.approvals[-1].id, self.state.last_message
        return self.act(Decision(approval=approval, approve=True, by=SAM, read_through=last))

    def _work(self, payload):
        stored = self.post(payload)
        self.world.settle()
        self.seen = self.replies
        return trace_of(stored)


def codes(report):
    return (report.status, *(reason.code for reason in report.reasons))


def refunds(world):
    return [effect.arguments["amount"] for effect in world.shop.ledger if effect.tool == "issue_refund"]
