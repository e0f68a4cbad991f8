"""Supervisor corrections. Each adds a state version and never edits an old one."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from approvals.submit import submit_once
from console.conversations.correction_form import CorrectionForm
from console.conversations.panel import Panel
from console.conversations.repairs import impact_of
from console.conversations.views.responses import WAIT_SECONDS, number_in
from traces.descriptions import describe_action
from traces.state_diff import diff
from turns.core.contracts.actions import Reply
from turns.core.contracts.base import digest
from turns.core.contracts.inputs import Correction, Refusal
from turns.core.contracts.replies import Voice
from turns.core.engine.context import TurnContext
from turns.core.engine.correction_preview import preview
from turns.core.engine.corrections import STALE
from turns.core.replies import templates
from turns.core.replies.message import compose
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.pipeline.wait import refusal_of, trace_of, wait_for_input
from turns.store.identity_codes import identity_check
from turns.store.models import Conversation, Message, Version
from turns.store.queries import observations_of
from turns.translation import translate_reason


@login_required
@permission_required("turns.correct_state", raise_exception=True)
@require_http_methods(["GET", "POST"])
def correct(request: HttpRequest, id: str) -> HttpResponse:
    conversation, now = get_object_or_404(Conversation, id=id), site_ports().now()
    if request.method == "GET":
        form = CorrectionForm(conversation.state, now)
        if (number := number_in(request, "restore")) is not None:
            form = form.with_values_of(
                get_object_or_404(Version, conversation=conversation, number=number).state
            )
            # Preview at once, because the fields do not show what would be cleared, declined or forbidden.
            if form.is_valid():
                return _preview(request, form, form.correction(operator_of(request.user)), conversation)
        return _page(request, form, 200, impact=impact_of(conversation.state))
    base = _base_version(request, conversation)
    form = CorrectionForm(base.state, now, request.POST)
    if not form.is_valid():
        return _page(request, form, 400)
    correction = form.correction(operator_of(request.user))
    is_edited = request.POST.get("previewed", "") not in ("", _digest_of(correction))
    if "preview" in request.POST or is_edited:
        if "preview" not in request.POST:
            messages.warning(request, _("Not issued: a field changed after the preview. Check this one."))
        is_current = base.number == conversation.version
        return (
            _preview(request, form, correction, conversation) if is_current else _stale(request, form, base)
        )
    stored = submit_once(id, correction)
    wait_for_input(stored, WAIT_SECONDS)
    trace = trace_of(stored)
    if trace is None:
        messages.warning(request, _("The correction is queued. Its result will appear here."))
        return redirect("conversations:detail", id)
    refusal = refusal_of(trace)
    if refusal is None:
        messages.success(request, _("Corrected. Earlier versions stay as they were."))
        return redirect("conversations:version", id, trace.version)
    if refusal.code == STALE:
        return _stale(request, form, base)
    form.add_error(None, translate_reason(refusal.why))
    return _page(request, form, 400)


def _preview(
    request: HttpRequest, form: CorrectionForm, correction: Correction, conversation: Conversation
) -> HttpResponse:
    state = form.state
    found = preview(
        TurnContext(
            state,
            form.playbook,
            observations_of(state),
            form.now,
            conversation.accepted + 1,
            identity_check(),
        ),
        correction,
    )
    if isinstance(found, Refusal):
        form.add_error(None, translate_reason(found.why))
        return _page(request, form, 400)
    words = ""
    if isinstance(found.next, Reply):
        language = form.playbook.language
        words = compose(templates.render(found.next.parts, Voice(language=language)), language)[0]
    return _page(
        request,
        form,
        200,
        preview=found,
        differences=diff(state, found.corrected),
        next=describe_action(found.next) if found.next else _("Hand the conversation to a person."),
        words=words,
        impact=impact_of(state, found.events),
        previewed=_digest_of(correction),
    )


def _digest_of(correction: Correction) -> str:
    """Covers what a preview shows, so that the reason can still be reworded."""
    return digest(correction.model_dump(mode="json", exclude={"reason", "base_version", "by"}))


def _base_version(request: HttpRequest, conversation: Conversation) -> Version:
    try:
        number = CorrectionForm.base_fields["base_version"].clean(request.POST.get("base_version"))
        return Version.objects.get(conversation=conversation, number=number)
    except (ValidationError, Version.DoesNotExist):
        raise BadRequest("base_version names no version of this conversation") from None


def _stale(request: HttpRequest, form: CorrectionForm, base: Version) -> HttpResponse:
    state = Conversation.objects.get(id=base.conversation_id).state
    moved, lost = form.rebased_on(state)
    inputs = Version.objects.filter(conversation_id=state.conversation, number__gt=base.number)
    said = Message.objects.filter(conversation_id=state.conversation, input__in=inputs.values("input"))
    meanwhile = {
        "since": base.number,
        "differences": diff(base.state, state),
        "said": list(said.order_by("-number")[:6])[::-1],
        "lost": lost,
    }
    return _page(request, moved, 409, meanwhile=meanwhile)


def _page(request: HttpRequest, form: CorrectionForm, status: int, **context: object) -> HttpResponse:
    context |= {"form": form, "panel": Panel(form.state, live=False)}
    return render(request, "conversations/correct.html", context, status=status)
