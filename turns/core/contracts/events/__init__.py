"""Every change of state. Events hold resolved values, so applying them needs no playbook or clock."""

from typing import Annotated

from pydantic import Field

from turns.core.contracts.events.agent import (
    AgentEvent,
    BlockCall,
    ForgetCalls,
    JoinCall,
    NotePassages,
    OpenCall,
    SendDraft,
    StartAgent,
    VetoDraft,
)
from turns.core.contracts.events.base import RequestEvent, SlotEvent
from turns.core.contracts.events.conversation import (
    AdoptPlaybook,
    ChangeControl,
    DeferMessage,
    DropDraft,
    MarkRead,
    QueuePart,
    ReceiveMessage,
    SendReply,
    SetSalt,
    WithholdReply,
)
from turns.core.contracts.events.identity import Prove, RejectCode, RequestCode, ResendCode
from turns.core.contracts.events.requests import (
    Advance,
    Close,
    CountRefusal,
    HoldForMessage,
    Observe,
    Open,
    PassStep,
    RecordOutput,
    RecordResourceState,
    Remind,
    Reopen,
    RepeatLookup,
    Resume,
    ScheduleRetry,
)
from turns.core.contracts.events.slots import (
    Correct,
    CorrectPermission,
    CorrectRequest,
    Decline,
    Describe,
    Enter,
    HoldValue,
    Identify,
    Inform,
    Offer,
    Permit,
    RefuseValue,
    UseShorthand,
    Vouch,
)
from turns.core.contracts.events.writes import (
    Amend,
    AskCustomer,
    AttemptEvent,
    CancelConfirmation,
    CancelRetry,
    CastVote,
    Confirm,
    Contradict,
    CreateIntent,
    DeferAttempt,
    DelayAttempt,
    Deny,
    EndApproval,
    MarkOutcomeUnknown,
    Propose,
    RemoveVote,
    Settle,
    StartAttempt,
    WithdrawIntent,
)

__all__ = [
    "AdoptPlaybook",
    "Advance",
    "AgentEvent",
    "Amend",
    "AskCustomer",
    "AttemptEvent",
    "BlockCall",
    "CancelConfirmation",
    "CancelRetry",
    "CastVote",
    "ChangeControl",
    "Close",
    "Confirm",
    "Contradict",
    "Correct",
    "CorrectPermission",
    "CorrectRequest",
    "CountRefusal",
    "CreateIntent",
    "Decline",
    "DeferAttempt",
    "DeferMessage",
    "DelayAttempt",
    "Deny",
    "Describe",
    "DropDraft",
    "EndApproval",
    "Enter",
    "Event",
    "ForgetCalls",
    "HoldForMessage",
    "HoldValue",
    "Identify",
    "Inform",
    "JoinCall",
    "MarkOutcomeUnknown",
    "MarkRead",
    "NotePassages",
    "Observe",
    "Offer",
    "Open",
    "OpenCall",
    "PassStep",
    "Permit",
    "Propose",
    "Prove",
    "QueuePart",
    "ReceiveMessage",
    "RecordOutput",
    "RecordResourceState",
    "RefuseValue",
    "RejectCode",
    "Remind",
    "RemoveVote",
    "Reopen",
    "RepeatLookup",
    "RequestCode",
    "RequestEvent",
    "ResendCode",
    "Resume",
    "ScheduleRetry",
    "SendDraft",
    "SendReply",
    "SetSalt",
    "Settle",
    "SlotEvent",
    "StartAgent",
    "StartAttempt",
    "UseShorthand",
    "VetoDraft",
    "Vouch",
    "WithdrawIntent",
    "WithholdReply",
]


Event = Annotated[
    Inform
    | HoldValue
    | Decline
    | UseShorthand
    | Describe
    | Offer
    | Identify
    | Permit
    | Annotated[Correct | CorrectPermission | CorrectRequest, Field(discriminator="of")]
    | Enter
    | Vouch
    | RefuseValue
    | RequestCode
    | ResendCode
    | RejectCode
    | Prove
    | Open
    | Reopen
    | Resume
    | Advance
    | PassStep
    | Close
    | RepeatLookup
    | Observe
    | RecordOutput
    | RecordResourceState
    | ScheduleRetry
    | CountRefusal
    | Remind
    | HoldForMessage
    | Confirm
    | Deny
    | CancelConfirmation
    | Propose
    | CastVote
    | RemoveVote
    | EndApproval
    | Amend
    | AskCustomer
    | CreateIntent
    | WithdrawIntent
    | DelayAttempt
    | CancelRetry
    | StartAttempt
    | DeferAttempt
    | MarkOutcomeUnknown
    | Settle
    | Contradict
    | ReceiveMessage
    | DeferMessage
    | MarkRead
    | QueuePart
    | SendReply
    | DropDraft
    | WithholdReply
    | ChangeControl
    | AgentEvent
    | SetSalt
    | AdoptPlaybook,
    Field(discriminator="type"),
]
