"""The staff's list and detail pages. Viewing a reply here does not mark it as delivered."""

from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from approvals.submit import MessageForm
from console.conversations.list_page import ListFilter, Page, page_of_rows
from console.conversations.own_chats import is_own_chat
from console.conversations.transcript import Transcript
from console.conversations.views.responses import number_in, show, transcript_update
from turns.store.models import Conversation

readers_only = permission_required("turns.view_conversation", raise_exception=True)


@login_required
@readers_only
@require_safe
def conversation_list(request: HttpRequest) -> HttpResponse:
    form = ListFilter(request.GET)
    page = page_of_rows(**form.cleaned_data) if form.is_valid() else Page([])
    context = {"form": form, "words": request.GET.get("q", "").replace("\0", ""), **vars(page)}
    return render(request, "conversations/list.html", context, status=400 if form.errors else 200)


@login_required
@readers_only
@require_safe
def detail(request: HttpRequest, id: str) -> HttpResponse:
    transcript = Transcript.up_to(get_object_or_404(Conversation, id=id), number_in(request, "until"))
    return show(request, "detail", transcript, form=MessageForm(), own_chat=is_own_chat(request, id))


@login_required
@readers_only
@require_safe
def updates(request: HttpRequest, id: str) -> HttpResponse:
    transcript = transcript_update(request, get_object_or_404(Conversation, id=id))
    return show(request, "updates", transcript) if transcript else HttpResponse(status=204)
