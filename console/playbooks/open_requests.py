"""Open requests on a version other than the one that is, or is about to be, active."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from approvals.badges import Badge
from console.conversations.badges import request_badge
from console.conversations.labels import customer_of, task_label
from turns.core.contracts.inputs import ControlChange, Operator
from turns.core.contracts.statuses import ControlMode
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import submit
from turns.store.models import Conversation, PlaybookVersion
from turns.store.playbooks import playbook_of

SHOWN = 50

# This JSON search matches only the state's own keys, because quotes in customer text are escaped.
_UNATTENDED = Q(control=ControlMode.ASSISTANT) | Q(state_json__contains='"confirmation":{')


@dataclass(frozen=True)
class Row:
    conversation: Conversation
    customer: str
    version: int
    requests: list[tuple[str, Badge]]


@dataclass(frozen=True)
class OpenRequests:
    conversations: int
    unattended: int  # those that a hand-over would change
    rows: list[Row]

    @property
    def more(self) -> int:
        return self.conversations - len(self.rows)


def outdated(name: str, version: str) -> OpenRequests:
    found = _outdated(name, version)
    numbers = dict(PlaybookVersion.objects.filter(name=name).values_list("id", "number"))
    return OpenRequests(
        found.count(), found.filter(_UNATTENDED).count(), [_row(each, numbers) for each in found[:SHOWN]]
    )


def hand_over(name: str, version: str, by: Operator) -> int:
    """Return the number of conversations handed over. Safe to rerun after a crash."""
    handed, ports = 0, site_ports()
    for each in list(_outdated(name, version).filter(_UNATTENDED).values_list("id", flat=True)):
        try:
            submit(each, ControlChange(kind="take_over", by=by, new_playbook=version), ports)
        except Conversation.DoesNotExist:
            continue  # erased meanwhile
        handed += 1
    return handed


def _outdated(name: str, version: str) -> QuerySet[Conversation]:
    others = PlaybookVersion.objects.filter(name=name).exclude(id=version).values_list("id", flat=True)
    with_requests = Conversation.objects.filter(open_under__gt="")  # the index's own condition
    return with_requests.filter(open_under__in=list(others)).order_by("-updated_at", "id")


def _row(conversation: Conversation, numbers: dict[str, int]) -> Row:
    state = conversation.state
    playbook = playbook_of(state.playbook)
    requests = [(task_label(playbook, request.task), request_badge(request)) for request in state.requests]
    return Row(conversation, customer_of(state, playbook), numbers[state.playbook], requests)
