"""Describes each event in one sentence."""

from typing import assert_never

from django.utils.translation import gettext as _

from traces.descriptions.values import describe_reason, readable, show, term
from turns.core.contracts import events as e
from turns.core.contracts.statuses import ControlMode
from turns.translation import translate_reason


def describe_event(event: e.Event) -> str:
    fields = {name: show(value) for name, value in event if isinstance(value, str)}
    fields |= {name: readable(fields[name]) for name in ("slot", "task", "permission") if name in fields}
    fields |= {name: term(fields[name]) for name in ("status", "phase", "lifecycle") if name in fields}
    fields |= {name: describe_reason(fields[name]) for name in ("reason", "stop") if name in fields}
    fields |= {"value": show(getattr(event, "value", None)), "step": str(getattr(event, "step", 0) + 1)}
    return _event_wording(event) % (fields | _nested_fields(event))


def _nested_fields(event: e.Event) -> dict[str, str]:  # noqa: C901 (one flat case an event)
    match event:
        case e.OpenCall():
            return {"tool": event.call.tool}
        case e.BlockCall():
            return {"why": " ".join(translate_reason(reason.text) for reason in event.reasons)}
        case e.Offer():
            return {"count": str(sum(option.on_offer for menu in event.menus for option in menu.options))}
        case e.Identify():
            return {"slots": ", ".join(map(readable, event.customer.slots))}
        case e.Propose():
            return {"what": event.approval.write.what, "why": translate_reason(event.approval.why)}
        case e.CreateIntent():
            return {"what": event.attempt.write.what}
        case e.CastVote() | e.RemoveVote():
            return {"name": event.vote.by.name}
        case e.Amend() if event.amendment.vote:
            return {"name": event.amendment.vote.by.name}
        case e.Observe():
            return {"status": term(event.reading.status)}
        case e.Reopen():
            return {"scope": event.request.scope, "earlier": event.request.retries or ""}
        case e.RecordOutput():
            return {"reason": describe_reason(event.output.problem or "")}
        case e.RecordResourceState():
            return {"resource": event.look.resource}
        case e.QueuePart():
            return {"reason": describe_reason(event.part.reason)}
    return {}


def _event_wording(event: e.Event) -> str:  # noqa: C901 (one flat case an event)
    match event:
        case e.StartAgent():
            return _("An outside agent drives the conversation.")
        case e.OpenCall():
            return _("Request %(scope)s carries out the agent's call of %(tool)s.")
        case e.JoinCall():
            return _("The agent repeated the call of request %(scope)s, so nothing new was started.")
        case e.BlockCall():
            return _("The agent's call was stopped. %(why)s")
        case e.ForgetCalls():
            return _("The customer moved on, so the same call again needs a new yes.")
        case e.HoldForMessage():
            return _("The customer wrote after confirming, so an approver must read that first.")
        case e.SendDraft():
            return _("The agent's reply was committed.")
        case e.NotePassages():
            return _("The agent searched the help articles.")
        case e.VetoDraft():
            return _("The agent's reply was vetoed.")
        case e.Inform(by_agent=True):
            return _("The agent gave “%(value)s” for %(slot)s.")
        case e.Inform():
            return _("The customer gave “%(value)s” for %(slot)s.")
        case e.HoldValue(value=None):
            return _("A request took the %(slot)s that had been kept.")
        case e.HoldValue():
            return _("“%(value)s” was kept as the %(slot)s until a request needs it.")
        case e.Decline():
            return _("The customer declined to give the %(slot)s.")
        case e.UseShorthand():
            return _("The customer referred to the %(slot)s without stating it.")
        case e.Describe():
            return _("The customer's words were kept, to be matched against the options.")
        case e.Offer(tried=None):
            return _("The options for %(slot)s were listed: %(count)s available.")
        case e.Offer():
            return _("The customer's words were matched against the options for %(slot)s.")
        case e.Identify():
            return _(
                "The customer was identified by %(slots)s. The conversation is now limited to that customer."
            )
        case e.RequestCode():
            return _("A code was asked for. It goes to the address on record, if there is one.")
        case e.ResendCode():
            return _("The customer asked for another code.")
        case e.RejectCode():
            return _("The customer entered a wrong code.")
        case e.Prove():
            return _("The customer entered the code that was sent to the address on record.")
        case e.RepeatLookup():
            return _("Step %(step)s looks up each entry of a list.")
        case e.Permit(granted=True):
            return _("The customer gave the permission “%(permission)s”.")
        case e.Permit():
            return _("The customer refused the permission “%(permission)s”.")
        case e.CorrectPermission(granted=None):
            return _("A supervisor cleared the permission “%(permission)s”.")
        case e.CorrectPermission(granted=True):
            return _("A supervisor set the permission “%(permission)s” to allowed.")
        case e.CorrectPermission():
            return _("A supervisor set the permission “%(permission)s” to forbidden.")
        case e.CorrectRequest(change="start"):
            return _("A supervisor started request %(scope)s as the one that was meant.")
        case e.CorrectRequest(change="close"):
            return _("A supervisor closed request %(scope)s as misread.")
        case e.CorrectRequest():
            return _("A supervisor withdrew the confirmation of request %(scope)s.")
        case e.Correct(declined=True):
            return _("A supervisor marked the %(slot)s as declined.")
        case e.Correct(value=None):
            return _("A supervisor cleared the %(slot)s.")
        case e.Correct():
            return _("A supervisor corrected the %(slot)s to “%(value)s”.")
        case e.Enter():
            return _("A member of staff entered “%(value)s” for %(slot)s.")
        case e.Vouch(value=None):
            return _("The %(slot)s that the customer had typed was dropped when they signed in.")
        case e.Vouch():
            return _("The channel vouched for “%(value)s” as the %(slot)s.")
        case e.RefuseValue():
            return _("“%(value)s” was refused for %(slot)s. %(reason)s")
        case e.Open(by=str()):
            return _("A member of staff opened request %(scope)s for the customer: %(task)s.")
        case e.Open():
            return _("Request %(scope)s was opened: %(task)s.")
        case e.Reopen():
            return _("Request %(scope)s was opened to try request %(earlier)s again.")
        case e.RecordOutput() if event.output.problem is None:
            return _("The model wrote the output of step %(step)s.")
        case e.RecordOutput() if event.output.values is not None:
            return _("Step %(step)s used its template. %(reason)s")
        case e.RecordOutput():
            return _("Step %(step)s got no output. %(reason)s")
        case e.Resume():
            return _("Request %(scope)s was resumed.")
        case e.Advance(stop=None):
            return _("Request %(scope)s moved to step %(step)s: %(phase)s.")
        case e.Advance():
            return _("Request %(scope)s stopped at step %(step)s. %(stop)s")
        case e.PassStep():
            return _("Request %(scope)s finished step %(step)s.")
        case e.Close():
            return _("Request %(scope)s ended as %(lifecycle)s. %(reason)s")
        case e.Observe():
            return _("The lookup of step %(step)s came back: %(status)s.")
        case e.RecordResourceState():
            return _("Earlier writes to “%(resource)s” were counted.")
        case e.ScheduleRetry():
            return _("The lookup of step %(step)s was set to be tried again.")
        case e.CountRefusal():
            return _("A refused value was counted against request %(scope)s.")
        case e.Remind():
            return _("The customer will be told the status of request %(scope)s.")
        case e.Confirm():
            return _("The customer confirmed the summary.")
        case e.Deny():
            return _("The customer said no to the summary.")
        case e.CancelConfirmation():
            return _("The customer's confirmation was cancelled. %(reason)s")
        case e.Propose():
            return _("Approval was requested for the %(what)s. %(why)s")
        case e.CastVote():
            return _("%(name)s approved.") if event.vote.approve else _("%(name)s rejected it.")
        case e.RemoveVote():
            return _("%(name)s took back their vote.")
        case e.EndApproval(reason="DECIDED"):
            return _("The approval ended as %(status)s.")
        case e.EndApproval():
            return _("The approval ended as %(status)s. %(reason)s")
        case e.Amend() if event.amendment.vote:
            return _("%(name)s lowered the amount, which counts as their approval once the customer agrees.")
        case e.Amend():
            return _(
                "An approver edited the action, so it needs a new confirmation and someone else's approval."
            )
        case e.AskCustomer():
            return _("An approver asked the customer a question.")
        case e.CreateIntent():
            return _("The intent to make the %(what)s was recorded.")
        case e.WithdrawIntent():
            return _("The write was withdrawn before it started. %(reason)s")
        case e.DelayAttempt():
            return _("The write had to wait. %(reason)s")
        case e.StartAttempt():
            return _("The write started.")
        case e.CancelRetry():
            return _("If the other system applies nothing, the write will not be sent again. %(reason)s")
        case e.DeferAttempt():
            return _("The other system applied nothing, so the write waits to be sent again.")
        case e.MarkOutcomeUnknown(needs_person=True):
            return _("The write's outcome is unknown, and a person must settle it.")
        case e.MarkOutcomeUnknown():
            return _("No definite answer came, so the write may or may not have happened.")
        case e.Settle(by_person=True):
            return _("A person settled the write as a %(status)s.")
        case e.Settle():
            return _("The write ended in %(status)s.")
        case e.Contradict():
            return _("A late answer, %(status)s, contradicted how the write had been settled.")
        case e.ReceiveMessage():
            return _("The customer's message was read.")
        case e.DeferMessage():
            return _("The customer's message was left unread until the assistant has the conversation again.")
        case e.MarkRead():
            return _("The customer's message is no longer waiting to be read.")
        case e.QueuePart():
            return _("The customer will be told. %(reason)s")
        case e.SendReply():
            return _("The reply was committed.")
        case e.DropDraft():
            return _("The draft was dropped, because something newer was waiting.")
        case e.WithholdReply():
            return _("The reply was withheld, because no draft passed the validator.")
        case e.ChangeControl(mode=ControlMode.PERSON):
            return _("The conversation went to a person. %(reason)s")
        case e.ChangeControl():
            return _("The conversation went back to the assistant.")
        case e.SetSalt():
            return _("The conversation was given a secret for its keys and ids.")
        case e.AdoptPlaybook():
            return _("The conversation switched to a version of its playbook.")
    assert_never(event)
