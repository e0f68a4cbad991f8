"""Describes plan steps, planned actions and tool calls."""

from typing import assert_never

from django.utils.translation import gettext as _

from traces.descriptions.values import readable
from turns.core.contracts import actions as a
from turns.core.contracts.evidence import Observation
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook import steps


def describe_action(action: a.Action) -> str:
    match action:
        case a.Read():
            return _("Look up with %(tool)s.") % {"tool": action.tool}
        case a.Generate():
            return _("Have the model write %(name)s.") % {"name": action.name}
        case a.ReadResourceState():
            return _("Count earlier writes to “%(resource)s”.") % {"resource": action.resource}
        case a.AwaitApproval():
            return _("Ask a person to approve %(tool)s.") % {"tool": action.tool}
        case a.StartWrite():
            return _("Write with %(tool)s.") % {"tool": action.tool}
        case a.Reply():
            return _("Reply.") if action.type == "reply" else _("Hand over to a person.")
        case a.Wait():
            return _("Wait.")
    assert_never(action)


def describe_call(observation: Observation) -> str:
    wording = {
        AttemptStatus.SUCCESS: _("%(tool)s answered with success."),
        AttemptStatus.FAILURE: _("%(tool)s answered with a failure."),
    }.get(observation.status, _("%(tool)s gave no answer that could be trusted."))
    how = {
        "resend": _("It was sent again with the same key."),
        "lookup": _("Its receipt was looked up by its key."),
    }.get(observation.via, "")
    return f"{how} {wording % {'tool': observation.tool}}".strip()


def describe_step(step: steps.Step) -> str:
    match step:
        case steps.Collect():
            names = ", ".join(" / ".join(map(readable, group)) for group in step.groups)
            return _("Collect %(names)s") % {"names": names}
        case steps.Lookup():
            return _("Look up with %(tool)s") % {"tool": step.read}
        case steps.Generate():
            return _("Generate %(name)s") % {"name": readable(step.result)}
        case steps.Gate():
            return _("Pass the gate %(codes)s") % {"codes": ", ".join(step.gate)}
        case steps.Confirm():
            return _("Get the customer's confirmation")
        case steps.Change():
            return _("Write with %(tool)s") % {"tool": step.write}
        case steps.Report():
            return _("Report what was found")
    assert_never(step)
