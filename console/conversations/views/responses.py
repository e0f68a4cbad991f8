"""Helpers shared by the views that show a polled transcript."""

from functools import partial

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import trigger_client_event

from approvals.submit import MessageForm
from console.audit.masking import may_see
from console.conversations.panel import Panel
from console.conversations.repairs import impact_of
from console.conversations.transcript import Transcript, change_marker
from turns.store.models import Conversation

WAIT_SECONDS = 10  # longer than on the approval pages, because a model may be called
CHANGED = "changed-conversation"  # htmx event that makes the page poll at once


def number_in(request: HttpRequest, name: str) -> int | None:
    try:
        number: int | None = forms.IntegerField(required=False, min_value=0).clean(request.GET.get(name))
    except forms.ValidationError:
        raise Http404 from None
    return number


def transcript_update(request: HttpRequest, conversation: Conversation) -> Transcript | None:
    """The part of the transcript that the polling page does not have yet, if any."""
    if request.GET.get("mark") == change_marker(conversation):
        return None
    return Transcript.since(conversation, min(number_in(request, "after") or 0, conversation.worked))


def show(
    request: HttpRequest, template: str, transcript: Transcript, status: int = 200, **context: object
) -> HttpResponse:
    conversation = transcript.conversation
    shared = {
        "conversation": conversation,
        "transcript": transcript,
        "as_customer": False,
        "panel": Panel(conversation.state, live=True),
        # Lazy, because the customer's chat does not show it.
        "repairs": partial(impact_of, conversation.state),
        "masked": not may_see(request, conversation.id),
    }
    return render(request, f"conversations/{template}.html", shared | context, status=status)


def composer_status(request: HttpRequest, form: MessageForm, status: int, **context: object) -> HttpResponse:
    """Replace only the composer's status area, so that the typed text is kept."""
    return render(request, "approvals/send_status.html", {"form": form, **context}, status=status)


def sent(request: HttpRequest) -> HttpResponse:
    return trigger_client_event(composer_status(request, MessageForm(), 200), CHANGED)
