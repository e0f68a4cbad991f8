"""Describes each kind of input, and who sent it."""

from typing import assert_never

from django.utils.translation import gettext as _

from turns.core.contracts import inputs as i


def describe_input(payload: i.Payload) -> str:  # noqa: C901 (one flat case an input)
    who = {"name": by.name} if (by := getattr(payload, "by", None)) else {}
    match payload:
        case i.CustomerMessage(kind="reread"):
            return _("The assistant read a message that had arrived while a person had the conversation")
        case i.CustomerMessage():
            return _("The customer wrote")
        case i.AgentCall():
            return _("The agent %(name)s proposed %(tool)s") % {"name": payload.agent, "tool": payload.tool}
        case i.AgentDraft():
            return _("The agent %(name)s proposed a reply") % {"name": payload.agent}
        case i.Decision():
            return (_("%(name)s approved") if payload.approve else _("%(name)s rejected it")) % who
        case i.WithdrawVote():
            return _("%(name)s took back their vote") % who
        case i.Correction():
            return _("%(name)s issued a correction") % who
        case i.WriteOutcome():
            return _("The write's outcome came in")
        case i.Settlement(happened=True):
            return _("%(name)s found that the write had happened") % who
        case i.Settlement():
            return _("%(name)s found that the write had not happened") % who
        case i.WriteDelay():
            return _("A write could not start")
        case i.Restored():
            return _("The database was restored from a backup")
        case i.Wake():
            return _("A deadline or a retry became due")
        case i.ControlChange(new_playbook=str()):
            return _("%(name)s handed it to a person, as its playbook was replaced") % who
        case i.ControlChange(kind="take_over"):
            return _("%(name)s took over") % who
        case i.ControlChange():
            return _("%(name)s handed back") % who
        case i.OperatorReply(approval=str()):
            return _("%(name)s asked the customer about an approval") % who
        case i.OperatorReply():
            return _("%(name)s replied") % who
        case i.Edit():
            return _("%(name)s edited the action") % who
        case i.Compensation():
            return _("%(name)s proposed to compensate an earlier write") % who
        case i.Retraction():
            return _("%(name)s asked for a correcting message") % who
        case i.StartTask():
            return _("%(name)s started a task for the customer") % who
        case i.RetryStep():
            return _("%(name)s had a step tried again") % who
        case i.Identification():
            return _("%(name)s vouched for the customer's identity") % {"name": payload.voucher}
        case i.CloseRequest():
            return _("%(name)s closed a request as handled elsewhere") % who
    assert_never(payload)
