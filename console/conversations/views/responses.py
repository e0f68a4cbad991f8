"""What the views of a live transcript share."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import trigger_client_event

from console.audit.masking import may_see
from console.conversations.panel import Panel
from console.conversations.submit import MessageForm
from console.conversations.transcript import Transcript, mark_of
from turns.store.models import Conversation

CHANGED = "changed-conversation"  # tells the page to ask for news at once


def number_in(request: HttpRequest, name: str) -> int | None:
    try:
        number: int | None = forms.IntegerField(required=False, min_value=0).clean(request.GET.get(name))
    except forms.ValidationError:
        raise Http404 from None
    return number


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def news_for(request: HttpRequest, conversation: Conversation) -> Transcript | None:
    """What the asking page does not have yet."""
    if request.GET.get("mark") == mark_of(conversation):
        return None
    return Transcript.following(conversation, min(number_in(request, "after") or 0, conversation.worked))


def show(
    request: HttpRequest, template: str, transcript: Transcript, status: int = 200, **context: object
) -> HttpResponse:
    conversation = transcript.conversation
    shared = {
        "conversation": conversation,
        "transcript": transcript,
        "as_customer": False,
        "panel": Panel(conversation.state, live=True),
        "masked": not may_see(request, conversation.id),
    }
    return render(request, f"conversations/{template}.html", shared | context, status=status)


def composer_status(request: HttpRequest, form: MessageForm, status: int, **context: object) -> HttpResponse:
    """Only the part of the composer beside the text box is replaced, so what was typed stays."""
    return render(request, "approvals/sending_status.html", {"form": form, **context}, status=status)


def sent(request: HttpRequest) -> HttpResponse:
    return trigger_client_event(composer_status(request, MessageForm(), 200), CHANGED)
