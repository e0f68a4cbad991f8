from turns.store.models.articles import (
    ArticleLoad,
    ArticleSet,
    ArticleVersion,
    HelpCentreVersion,
    PassageVector,
)
from turns.store.models.audit import AuditEntry, Tombstone
from turns.store.models.calibration import Calibration
from turns.store.models.conversation import Conversation
from turns.store.models.delivery import (
    Delivery,
    DeliveryReceipt,
    Destination,
    DestinationHealth,
    DestinationPace,
)
from turns.store.models.help_desk import ChatwootConversation, ChatwootInbox
from turns.store.models.history import ClosedRequest, EvidenceRecord, Input, Message, Trace, Version
from turns.store.models.identity import CodeMail, IssuedCode, LimitKey
from turns.store.models.resource import ErasedWrite, ErasureKey, HoldRecord
from turns.store.models.setup import ActivePlaybook, ForcedApproval, Pause, PlaybookVersion, Prompt
from turns.store.models.work import ApprovalRecord, AttemptRecord, Job, RememberedRequest

__all__ = [
    "ActivePlaybook",
    "ApprovalRecord",
    "ArticleLoad",
    "ArticleSet",
    "ArticleVersion",
    "AttemptRecord",
    "AuditEntry",
    "Calibration",
    "ChatwootConversation",
    "ChatwootInbox",
    "ClosedRequest",
    "CodeMail",
    "Conversation",
    "Delivery",
    "DeliveryReceipt",
    "Destination",
    "DestinationHealth",
    "DestinationPace",
    "ErasedWrite",
    "ErasureKey",
    "EvidenceRecord",
    "ForcedApproval",
    "HelpCentreVersion",
    "HoldRecord",
    "Input",
    "IssuedCode",
    "Job",
    "LimitKey",
    "Message",
    "PassageVector",
    "Pause",
    "PlaybookVersion",
    "Prompt",
    "RememberedRequest",
    "Tombstone",
    "Trace",
    "Version",
]
