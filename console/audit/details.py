"""Words an audit entry's detail in the reader's language.

A detail is a reason, or codes whose meaning depends on the act. Entries cannot be changed, so the codes are
worded here, when they are read. Ids, names and anything unknown stay as they are.
"""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext_lazy as _

from approvals.models import Dismissal
from console.chatwoot.forms import InboxForm
from console.models import Role
from traces.diagnosis.layers import VERDICTS
from turns.core.reasons.audit import AuditReason
from turns.core.reasons.reason import Reason
from turns.store.models import AuditEntry, Delivery, Pause
from turns.store.switches import ToolMode
from turns.translation import translate_reason

Act = AuditEntry.Act
Labels = Mapping[str, Any]

_ROLES: Labels = dict(Role.choices)
_PAUSED, _RESUMED = _("paused"), _("resumed")

_CODES: dict[str, Labels] = {
    Act.SWITCH: {
        ToolMode.PAUSED: _PAUSED,
        ToolMode.LIVE: _RESUMED,
        ToolMode.APPROVE_EVERYTHING: _("approval required"),
        ToolMode.APPROVE_BY_RULES: _("approval required only by the rules"),
        "writes pause": _PAUSED,
        "writes resume": _RESUMED,
    },
    Act.DISMISSAL: {
        Dismissal.Kind.FAILED: _("Write failed"),
        Dismissal.Kind.PARKED: _("Input parked"),
        Dismissal.Kind.UNTOLD: _("Customer not told"),
        "delivery": _("Not delivered"),
    },
    Act.ERASURE: {"request": _("on request"), "retention": _("after the retention period")},
    Act.LABEL: {"good": _("Good"), "bad": _("Bad")},
    Act.RESEND: dict(Delivery.Topic.choices),
    Act.VERDICT: VERDICTS,
}
_PARAMETERS: dict[object, dict[str, Labels]] = {
    AuditReason.USER_ADDED: {"role": _ROLES},
    AuditReason.REFUSED: {"kind": dict(Act.choices)},
    AuditReason.KEY_CREATED: {
        "holder": {
            "an agent": _("an agent"),
            "a channel": _("a channel"),
            "a channel that vouches": _("a channel that vouches"),
        }
    },
    AuditReason.DESTINATION_ADDED: {
        "channel": {"webhook": _("a webhook"), "email": _("e-mail"), "slack": "Slack", "chatwoot": "Chatwoot"}
    },
}
_INBOX_FIELDS: Labels = {name: field.label for name, field in InboxForm.base_fields.items()} | {
    "identity_slot": _("Verified contacts' identifier")
}
_SWITCHES: Labels = {Pause.ASSISTANT: _("The whole assistant"), Pause.EVERY_TOOL: _("All writes")}


def describe_detail(entry: AuditEntry) -> str:
    detail: str = entry.detail
    if isinstance(detail, Reason):
        labels = _PARAMETERS.get(detail.template, {})
        params = {name: _label(labels.get(name, {}), value) for name, value in detail.params.items()}
        return translate_reason(detail.template(**params))
    if entry.act == Act.USER and "=" in detail:
        return "; ".join(map(_user_change, detail.split()))
    if entry.act == Act.DESTINATION:
        return ", ".join(_label(_INBOX_FIELDS, name) for name in detail.split(", "))
    return _label(_CODES.get(entry.act, {}), detail)


def describe_subject(entry: AuditEntry) -> str:
    return _label(_SWITCHES, entry.subject) if entry.act in (Act.SWITCH, Act.RESTORE) else entry.subject


def _label(labels: Labels, code: str) -> str:
    return str(labels.get(code, code))


def _user_change(change: str) -> str:
    match change.split("="):
        case ["limit", "None"]:
            return str(_("approves any amount"))
        case ["limit", amount]:
            return _("approves up to %(amount)s") % {"amount": amount}
        case ["role", ""]:
            return str(_("role removed"))
        case ["role", role]:
            return _("role set to %(role)s") % {"role": _label(_ROLES, role)}
        case ["is_active", "True"]:
            return str(_("reactivated"))
        case ["is_active", "False"]:
            return str(_("deactivated"))
    return change
