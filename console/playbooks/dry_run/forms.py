"""Parses a tester's action from the posted form."""

import json

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from approvals.submit import TextField
from console.playbooks.dry_run.actions import Action, Press, Say, SignIn, SimulatedOutcome, Vote, Wait
from turns.adapters.tools.response_body import UnreadableError, parse
from turns.core.contracts.base import Value
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.model import Playbook

_OUTCOMES = (AttemptStatus.SUCCESS, AttemptStatus.FAILURE, AttemptStatus.UNKNOWN)


def parse_action(sent: QueryDict, playbook: Playbook) -> Action:
    """Raises `ValidationError`."""
    act, key = sent.get("act"), sent.get("key", "")
    if act in _OUTCOMES:
        result = _result(sent.get("result", "")) if act == AttemptStatus.SUCCESS else None
        return SimulatedOutcome(key=key, status=AttemptStatus(act), result=result)
    if act in ("approve", "reject"):
        return Vote(approval=key, approve=act == "approve")
    if choice := sent.get("choice"):
        return Press(choice=choice)
    if act == "wait":
        return Wait()
    if act == "sign_in":
        typed = {
            name: text for name in playbook.identity if (text := sent.get(f"identity.{name}", "").strip())
        }
        if not typed:
            raise forms.ValidationError(_("Say who the customer is."))
        return SignIn(values={name: TextField().clean(text) for name, text in typed.items()})
    return Say(text=TextField().clean(sent.get("text")))


def _result(typed: str) -> Value:
    """Parse with the same rules as a back end's response."""
    try:
        return parse(typed.encode())
    except UnreadableError as error:
        why = str(error)
        if isinstance(error.__context__, json.JSONDecodeError):
            why = str(error.__context__)  # it has the line and the column
        raise forms.ValidationError(_("The result cannot be read as JSON: %(why)s") % {"why": why}) from None
