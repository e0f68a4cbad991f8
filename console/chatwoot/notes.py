"""Private notes in Chatwoot. They are built from the state, so no model words them."""

import json
from collections.abc import Iterator, Mapping

from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from approvals.badges import APPROVAL, ATTEMPT
from approvals.display import consequence_of, shown
from console.conversations.badges import request_badge
from console.conversations.labels import customer_of, task_label
from console.site.origin import link_for
from traces.descriptions import describe_reason
from turns.channels.chatwoot.inbound import OTHER_WRITER, UNREADABLE
from turns.core.contracts.state import SlotState, State
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus
from turns.core.engine.identity import is_proven
from turns.core.playbook.model import Playbook
from turns.store.models import ApprovalRecord, AttemptRecord, Delivery, Destination
from turns.store.playbooks import playbook_of
from turns.store.queries import all_requests
from turns.translation import translate_reason

RECENT_REQUESTS = 5


def compose_note(delivery: Delivery, destination: Destination) -> str:
    state, details = delivery.conversation.state, json.loads(delivery.payload_json)
    playbook = playbook_of(state.playbook)
    page = reverse("conversations:detail", args=[delivery.conversation_id])
    with translation.override(destination.language):
        if delivery.topic == Delivery.Topic.PERSON_NEEDED:
            why = _why(details["reason"])
            lines = [_("Handed over to a person. %(why)s") % {"why": why}, *_summary(state, playbook)]
        elif delivery.topic in (Delivery.Topic.OUTCOME, Delivery.Topic.OUTCOME_UNKNOWN):
            what = consequence_of(AttemptRecord.objects.get(key=delivery.subject).write, playbook)
            lines = [_labelled(ATTEMPT[AttemptStatus(details["status"])].word, what)]
        else:
            approval = ApprovalRecord.objects.get(id=delivery.subject).approval
            page = reverse("approvals:detail", args=[delivery.subject])
            what = consequence_of(approval.write, playbook)
            if delivery.topic == Delivery.Topic.APPROVAL_REQUESTED:
                lines = [_("Approval requested: %(what)s") % {"what": what}, translate_reason(approval.why)]
            else:
                lines = [_labelled(APPROVAL[ApprovalStatus(details["status"])].word, what)]
    return "\n".join([*lines, "", link_for(destination, page)])


def _why(reason: str) -> str:
    if reason == OTHER_WRITER:
        return _("The last message may be from someone other than the customer below. Check who is writing.")
    if reason == UNREADABLE:
        return _("The last message is too long for the assistant, or has no text.")
    return describe_reason(reason)


def _summary(state: State, playbook: Playbook) -> Iterator[str]:
    if customer := customer_of(state, playbook):
        first = next(name for name in playbook.identity if name in state.slots and state.slots[name].value)
        yield _labelled(_("Verified customer") if is_proven(state, first) else _("Not verified"), customer)
    others = {name: slot for name, slot in state.slots.items() if name not in playbook.identity}
    yield from (f"- {value}" for value in _values(others, playbook))
    for request in all_requests(state)[-RECENT_REQUESTS:]:
        title = _labelled(task_label(playbook, request.task), request_badge(request).word)
        yield "; ".join([f"- {title}", *_values(request.slots, playbook)])


def _values(slots: Mapping[str, SlotState], playbook: Playbook) -> Iterator[str]:
    for name, slot in slots.items():
        # On one line, so that a customer's words cannot pass for a line of the note.
        if value := " ".join(shown(playbook, name, slot.value).split()):
            yield _labelled(playbook.label_of(name), value)


def _labelled(name: object, value: object) -> str:
    return _("%(name)s: %(value)s") % {"name": name, "value": value}
