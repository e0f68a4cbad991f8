"""Accepts an agent's calls and drafts as inputs, within the conversation's rate."""

from datetime import timedelta

from rest_framework.exceptions import Throttled

from turns.core.contracts.inputs import AgentCall, AgentDraft
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import BacklogError, submit
from turns.store.agent_calls import count_since
from turns.store.locks import locked
from turns.store.models import Input

RATE = 60  # calls in a window, and as many drafts
WINDOW = timedelta(minutes=1)


def propose(conversation_id: str, proposal: AgentCall | AgentDraft) -> Input:
    ports = site_ports()
    with locked(conversation_id) as conversation:
        if count_since(conversation, proposal.kind, ports.now() - WINDOW) >= RATE:
            why = f"The agent has made its {RATE} {proposal.kind}s for this minute in this conversation."
            raise Throttled(WINDOW.seconds, why, "rate_limited")
        try:
            return submit(conversation_id, proposal, ports)
        except BacklogError as error:
            raise Throttled(1, str(error)) from None
