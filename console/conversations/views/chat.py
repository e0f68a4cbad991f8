"""Chat as a customer. In the demo, this page is the customer's channel.

Elsewhere it is a dry run of the active version, with no side effects.
"""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods

from approvals.htmx import is_htmx
from approvals.submit import MessageForm, submit_once
from console.conversations.own_chats import is_own_chat, own_chats, remember_chat
from console.conversations.transcript import Transcript
from console.conversations.views.responses import (
    WAIT_SECONDS,
    composer_status,
    number_in,
    sent,
    show,
    transcript_update,
)
from console.playbooks.demo_mode import is_demo, mailbox_url
from console.playbooks.texts import Text
from console.playbooks.views.dry_run import dry_run_page, things_to_try
from turns.channels.delivery.receipts import record_fetched
from turns.core.contracts.inputs import CustomerMessage
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import BacklogError
from turns.pipeline.wait import wait_for_turn
from turns.store import playbooks
from turns.store.choices import UnknownChoiceError
from turns.store.inputs import start_conversation
from turns.store.models import Conversation

chatters_only = permission_required("turns.chat", raise_exception=True)


class ChatForm(MessageForm):
    choice = forms.SlugField(required=False, max_length=32)

    def full_clean(self) -> None:
        if self.data.get("choice"):
            self.fields["text"] = forms.CharField(required=False, disabled=True)
        super().full_clean()


class StartForm(forms.Form):
    playbook = forms.ChoiceField(choices=lambda: [(name, name) for name in playbooks.active_names()])


@login_required
@chatters_only
@require_http_methods(["GET", "POST"])
def start(request: HttpRequest) -> HttpResponse:
    chosen = request.POST if request.method == "POST" else None
    form = StartForm(chosen if is_demo() else request.GET or chosen)
    if form.is_valid():
        if not is_demo():
            version = playbooks.active(form.cleaned_data["playbook"])
            return dry_run_page(request, Text.of(version), version.playbook)
        conversation = start_conversation(form.cleaned_data["playbook"], site_ports().now())
        remember_chat(request, conversation.id)
        return redirect("conversations:chat", conversation.id)
    context = {
        "form": form,
        "is_demo": is_demo(),
        "playbooks": [playbooks.playbook_of(playbooks.active_id(name)) for name in playbooks.active_names()],
        "earlier": Conversation.objects.filter(id__in=own_chats(request)).order_by("-updated_at")[:10],
    }
    return render(request, "conversations/chat_start.html", context, status=400 if form.errors else 200)


@login_required
@chatters_only
@require_http_methods(["GET", "POST"])
def chat(request: HttpRequest, id: str) -> HttpResponse:
    conversation = get_object_or_404(Conversation, id=id)
    if not is_own_chat(request, id):
        return _deny(request, id)
    form = ChatForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        message = CustomerMessage(text=form.cleaned_data["text"], choice=form.cleaned_data["choice"] or None)
        try:
            stored = submit_once(id, message, form.idempotency_token)
        except UnknownChoiceError:
            form.add_error(None, _("No message of this chat offered that choice."))
        except BacklogError:
            form.add_error(None, _("Too many messages are waiting already. Send this one in a moment."))
        else:
            if is_htmx(request):
                return sent(request)  # the page polls for the reply
            wait_for_turn(stored, WAIT_SECONDS)
            return redirect("conversations:chat", id)
    if form.errors and is_htmx(request):
        return composer_status(request, form, 400)
    transcript = Transcript.up_to(conversation, number_in(request, "until"))
    examples = things_to_try(playbooks.playbook_of(conversation.state.playbook))
    context = {"form": form, "examples": examples, "mailbox": mailbox_url()}
    return _deliver(request, "chat", transcript, 400 if form.errors else 200, **context)


@login_required
@chatters_only
@require_GET
def updates(request: HttpRequest, id: str) -> HttpResponse:
    conversation = get_object_or_404(Conversation, id=id)
    if not is_own_chat(request, id):
        return _deny(request, id)
    transcript = transcript_update(request, conversation)
    return _deliver(request, "updates", transcript, 200) if transcript else HttpResponse(status=204)


def _deliver(
    request: HttpRequest, template: str, transcript: Transcript, status: int, **context: object
) -> HttpResponse:
    response = show(request, template, transcript, status, as_customer=True, **context)
    record_fetched(transcript.replies)
    return response


def _deny(request: HttpRequest, conversation_id: str) -> HttpResponse:
    why = _("You can only speak as the customer in a chat that you began since you signed in.")
    if not is_demo():
        why = _("Staff can speak as a customer only in a dry run, which changes nothing.")
    if is_htmx(request) or request.method == "POST":
        return HttpResponse(why, status=403, content_type="text/plain; charset=utf-8")
    messages.info(request, why)
    return redirect("conversations:detail", conversation_id)
