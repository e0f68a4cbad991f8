"""Events of a conversation that an outside agent drives."""

from typing import Literal

from turns.core.contracts.agent import CallReason, ProposedCall
from turns.core.contracts.base import Record
from turns.core.contracts.evidence import Retrieved
from turns.core.contracts.replies import Fact


class StartAgent(Record):
    type: Literal["start_agent"] = "start_agent"


class OpenCall(Record):
    type: Literal["open_call"] = "open_call"
    scope: str
    call: ProposedCall


class JoinCall(Record):
    """The agent repeated the call of this request, which may have closed."""

    type: Literal["join_call"] = "join_call"
    scope: str


class BlockCall(Record):
    type: Literal["block_call"] = "block_call"
    scope: str
    reasons: tuple[CallReason, ...]
    failed: bool = False
    facts: tuple[Fact, ...] = ()  # those in the reasons, which the agent may pass on
    not_found_at: int | None = None  # the agent is told only that this step's lookup found nothing


class ForgetCalls(Record):
    """The customer has moved on, so the same call again is a new one."""

    type: Literal["forget_calls"] = "forget_calls"


class SendDraft(Record):
    type: Literal["send_draft"] = "send_draft"
    input: int
    worked_out: tuple[Fact, ...] = ()  # its sums and counts, which later drafts may repeat


class VetoDraft(Record):
    type: Literal["veto_draft"] = "veto_draft"


class NotePassages(Record):
    type: Literal["note_passages"] = "note_passages"
    passages: tuple[Retrieved, ...]


AgentEvent = StartAgent | NotePassages | OpenCall | JoinCall | BlockCall | ForgetCalls | SendDraft | VetoDraft
