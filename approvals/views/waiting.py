"""Waits for the result of an input that a form has submitted."""

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from turns.core.contracts.inputs import Refusal
from turns.pipeline.wait import refusal_of, trace_of, wait_for_input
from turns.store.models import Input

WAIT_SECONDS = 5


def wait_for_refusal(request: HttpRequest, stored: Input) -> Refusal | None:
    """None if the input was applied, or is still queued. The next page then says that it is queued."""
    wait_for_input(stored, WAIT_SECONDS)
    if trace := trace_of(stored):
        return refusal_of(trace)
    messages.warning(request, _("It is stored, but no worker has processed it yet."))
    return None
