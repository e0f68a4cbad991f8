"""A conversation's state: its values, its open requests, and what it has yet to say."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from turns.core.contracts.agent import AgentState, ProposedCall
from turns.core.contracts.base import Record, Value
from turns.core.contracts.choices import Button, Choice, choice_id
from turns.core.contracts.identity import Challenge, Proof
from turns.core.contracts.inputs import Operator
from turns.core.contracts.menus import Description, Menu
from turns.core.contracts.replies import Fact, Part
from turns.core.contracts.statuses import (
    ApprovalStatus,
    AttemptStatus,
    ControlMode,
    Lifecycle,
    Phase,
    SlotStatus,
    StepStatus,
)
from turns.core.reasons.field import ReasonText


class SlotState(Record):
    status: SlotStatus = SlotStatus.UNKNOWN
    value: Value = None
    evidence: tuple[str, ...] = ()
    corrected_by: str | None = None
    vouched: bool = False  # the channel gave it, not the customer
    # The value that last passed the gates, restored if they refuse this one.
    earlier: "SlotState | None" = None


UNKNOWN_SLOT = SlotState()


class PermissionState(Record):
    granted: bool
    evidence: str
    corrected_by: str | None = None


class ObservationRef(Record):
    """A reference to what one step's call observed."""

    evidence: str
    arguments: str  # a digest: the observation is valid only for these
    status: AttemptStatus


# The step, or for a step that reads for each entry of a list "<step>/<digest of the arguments>".
ReadingKey = Annotated[int | str, Field(union_mode="left_to_right")]


def entry_key(step: int, arguments: str) -> str:
    return f"{step}/{arguments}"


def step_of(key: int | str) -> int:
    return int(str(key).partition("/")[0])


class Output(Record):
    """What one generated step produced."""

    evidence: str
    material: str  # a digest: the output is valid only for this
    values: dict[str, Value] | None
    problem: str | None = None


class ResourceHold(Record):
    """A rejection, a contradicted outcome or a write lost in a restore, which restricts its resource."""

    id: str  # of the approval, or the write's key
    cause: Literal["rejected", "wrong_details", "contradicted", "lost_unknown", "lost_success"]
    tool: str
    amount: str | None = None
    arguments: str = ""  # a digest, dropped when the conversation is erased


class EarlierWrite(Record):
    tool: str
    amount: str = "0"


class ResourceState(Record):
    """A resource's state in Warrant's database, read just before the lookups for a write are repeated."""

    resource: str
    revision: int
    total: str  # the total amount of earlier writes on it
    input: int
    cautious: bool = False  # every write by this tool needs approval
    holds: tuple[ResourceHold, ...] = ()
    writes: tuple[EarlierWrite, ...] = ()  # those that succeeded, in no particular order
    newer_playbook: str | None = None  # the active version, if the request runs under another


class Confirmation(Record):
    basis: str  # a digest of the summary's facts and the write's arguments
    evidence: str


class Vote(Record):
    by: Operator
    approve: bool
    evidence: str
    read_through: int = 0
    limit: str | None = None


class Argument(Record):
    value: Value
    evidence: tuple[str, ...] = ()


class Write(Record):
    """One exact call that would change something outside."""

    step: int
    tool: str
    arguments: dict[str, Argument]
    resource: str
    what: str  # as a noun phrase for people: "refund of $640.00 on order #W1000001"
    facts: tuple[Fact, ...] = ()  # those that `what` names
    amount: str | None = None
    uses: tuple[str, ...] = ()  # the conversation's slots and permissions that the arguments carry

    @property
    def values(self) -> dict[str, Value]:
        return {name: argument.value for name, argument in self.arguments.items()}


class Approval(Record):
    id: str
    write: Write
    basis: str  # a digest of the write, the rule, and the values that the rule saw
    rule: str
    why: ReasonText
    needed: int
    expires_at: datetime
    barred: tuple[str, ...] = ()  # people whose correction, edit or proposal affected this write
    supervisors_only: bool = False
    holds: tuple[str, ...] = ()  # the holds on its resource that the approvers were shown
    unverified: tuple[str, ...] = ()  # slots for which its rules have only the customer's word
    replaces: str | None = None
    votes: tuple[Vote, ...] = ()
    status: ApprovalStatus = ApprovalStatus.PENDING


class Amendment(Record):
    """An approver's edit, kept until the customer has confirmed it and it is proposed."""

    approval: str
    write: str  # a digest of the edited arguments
    revision: int
    until: datetime
    vote: Vote | None  # only lowering the amount counts as approving


class Attempt(Record):
    key: str
    write: Write
    revision: int  # of the resource, when this write's lookups were made
    confirmation: str
    approval: str | None = None
    votes: tuple[str, ...] = ()
    gates: tuple[str, ...] = ()
    status: AttemptStatus = AttemptStatus.PENDING
    started: bool = False
    held_up: bool = False  # its start was delayed
    retry_cancelled: bool = False  # consent was revoked while it was being sent
    # The conversation's values when it started, so that the reply describes what was sent.
    slots: dict[str, SlotState] = {}
    permissions: dict[str, PermissionState] = {}
    tries: int = 0  # calls and lookups that ended UNKNOWN
    needs_person: bool = False
    outcome: str | None = None  # the evidence that settled it


class Settled(Record):
    """An outcome that a late response could disprove, and the correction to send if one does."""

    scope: str
    status: AttemptStatus
    evidence: str
    correction: Part  # its receipt, if it has one, still lacks the late answer


class Repair(Record):
    """The write that a request compensates."""

    key: str
    receipt: ObservationRef
    scope: str | None = None  # of the write's request
    sent: dict[str, Value] = {}  # the slots and permissions that the write used, as they then were
    outdated: tuple[str, ...] = ()  # those of them that had changed when the compensation was proposed


class Stop(Record):
    step: int
    reason: str


class Shared(Record):
    """The values that a request's steps share with other requests."""

    values: dict[str, Value]
    evidence: tuple[str, ...]


class Request(Record):
    scope: str
    task: str
    steps: tuple[StepStatus, ...]
    evidence: str | None = None
    repairs: Repair | None = None
    retries: str | None = None  # the scope of the closed request that this one tries again
    rejected_before: bool = False
    phase: Phase = Phase.COLLECTING
    lifecycle: Lifecycle = Lifecycle.OPEN
    stop: Stop | None = None
    # Steps before this one led to a reply or a write, so no later change reopens them.
    floor: int = 0
    slots: dict[str, SlotState] = {}
    shorthand: dict[str, str] = {}  # slot -> evidence of a phrase not yet turned into a value
    menus: dict[str, tuple[Menu, ...]] = {}  # by pick slot: one, or one for each entry
    descriptions: tuple[Description, ...] = ()
    readings: dict[ReadingKey, ObservationRef] = {}  # tool results
    repeated: tuple[int, ...] = ()  # steps that read once for each entry of a list
    outputs: dict[int, Output] = {}
    look: ResourceState | None = None  # as read before this request's write
    confirmation: Confirmation | None = None
    denied: str | None = None  # the basis of a summary that the customer said no to
    approval: Approval | None = None
    amendment: Amendment | None = None
    shaped_by: tuple[str, ...] = ()  # people who started or edited it, and so may not approve it
    approver_asked: bool = False  # the customer's next message is the answer
    approver_question: int = 0  # the input that asked it. Later messages may continue the answer
    attempt: Attempt | None = None
    deferrals: int = 0  # sends since the confirmation that the remote system did not accept
    refusals: int = 0
    last_refusal: int | None = None  # the input at which a value was refused and an earlier one kept
    outages: int = 0  # lookups in a row that got no answer
    retry_at: datetime | None = None
    told: str | None = None  # the status last reported to the customer
    remind: bool = False
    shared: Shared | None = None  # once it is completed
    call: ProposedCall | None = None  # if an outside agent proposed it
    unread: tuple[int, ...] = ()  # inputs: messages since the yes that Warrant did not understand

    @property
    def number(self) -> int:
        """Its place among the conversation's requests, in the order in which they were opened."""
        return int(self.scope[1:])


def scope_of(number: int) -> str:
    return f"r{number}"


class Question(Record):
    """What the assistant last asked."""

    kind: Literal["slot", "permission", "confirm", "code", "offer"]
    since: int  # the input whose reply first asked it
    scope: str | None = None
    subject: str | None = None  # the slot or permission, the summary's basis, or what is offered
    choices: tuple[Choice, ...] = ()
    listed: int = 0  # how many of the choices the reply's text numbers
    amount: str | None = None  # of money, if a summary shows exactly one
    entries: int | None = None  # of the list that a summary shows
    answers: int = 0  # the customer's messages in a row that left it open
    doubted: int = 0  # their yeses in a row that may each have answered a late reply instead

    @property
    def buttons(self) -> tuple[Button, ...]:
        numbered = enumerate(self.choices, 1)
        return tuple(Button(id=choice_id(self.since, at), label=choice.label) for at, choice in numbered)


class Customer(Record):
    """The identified customer. Later requests use this, even if the values that found them change."""

    slots: tuple[str, ...]  # those by which a lookup found them
    tool: str
    result: Value
    evidence: str


class State(Record):
    conversation: str
    salt: str = ""  # a secret in its keys and ids, so that they do not give away a write's arguments
    version: int = 0
    playbook: str = ""  # the id of the playbook version
    control: ControlMode = ControlMode.ASSISTANT
    control_reason: str | None = None
    agent: AgentState | None = None  # set if an outside agent takes the assistant's place
    slots: dict[str, SlotState] = {}
    permissions: dict[str, PermissionState] = {}
    held: dict[str, SlotState] = {}  # values given before any request could take them
    recent: dict[str, SlotState] = {}  # what "that one" can refer to
    customer: Customer | None = None
    challenge: Challenge | None = None
    proof: Proof | None = None
    written: tuple[str, ...] = ()  # conversation slots and permissions that a write has sent out
    requests: tuple[Request, ...] = ()  # open ones; the last is the current one
    opened: int = 0
    proposed: int = 0  # count of approvals and intents, to keep their ids unique
    settled_by_person: dict[str, AttemptStatus] = {}  # by key, in case a late answer disagrees
    disprovable: dict[str, Settled] = {}  # by key
    disproved: tuple[str, ...] = ()  # keys
    corrected: dict[str, dict[str, SlotState]] = {}  # by scope: slots corrected after their request closed
    repaired: tuple[str, ...] = ()  # keys of writes that are, or are being, compensated
    retried: tuple[str, ...] = ()  # scopes of closed requests that have been tried again
    owed: tuple[Part, ...] = ()  # parts queued for the next reply
    unanswered: bool = False  # a customer's message still awaits its reply
    asked: Question | None = None
    last_message: int = 0
    unread: tuple[int, ...] = ()  # inputs: the customer's messages that the assistant has yet to read
    misses: int = 0  # consecutive messages that made no progress
    dropped: int = 0  # consecutive drafts superseded by a newer input

    @property
    def identified(self) -> tuple[str, ...]:
        return self.customer.slots if self.customer else ()

    @property
    def next_scope(self) -> str:
        return scope_of(self.opened + 1)

    @property
    def current_request(self) -> Request | None:
        """The one that the open question is about, or else the last."""
        asking = self.request(self.asked.scope) if self.asked else None
        return asking or next(reversed(self.requests), None)

    def request(self, scope: str | None) -> Request | None:
        return next((request for request in self.requests if request.scope == scope), None)

    def has_closed(self, scope: str | None) -> bool:
        return self.request(scope) is None and scope in [scope_of(at + 1) for at in range(self.opened)]

    def with_corrections(self, closed: Request) -> Request:
        corrected = self.corrected.get(closed.scope)
        return closed.replace(slots=closed.slots | corrected) if corrected else closed
