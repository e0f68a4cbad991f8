from datetime import timedelta

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from console.audit.masking import may_see
from console.not_understood.examples import add_to_draft, editable, topics
from console.not_understood.forms import DEFAULT_PERIOD, PERIODS, ExampleForm, PageForm
from console.not_understood.privacy import ExampleCheck
from console.not_understood.queries import find_turns, groups_of
from console.playbooks.drafts import open_draft
from console.playbooks.views.permissions import drafters_only, readers_only
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.store.models import Message
from turns.store.queries import known_values


@require_safe
@login_required
@readers_only
def message_list(request: HttpRequest) -> HttpResponse:
    form = PageForm(request.GET)
    if not form.is_valid():
        return render(request, "not_understood/list.html", {"form": form, "periods": PERIODS}, status=400)
    days = form.cleaned_data["days"] or DEFAULT_PERIOD
    entries, older = find_turns(site_ports().now() - timedelta(days=days), form.cleaned_data["older"])
    groups = groups_of(entries)
    drafted = {group.playbook for group in groups for each in group.phrasings if each.example_in == "draft"}
    context = {
        "periods": PERIODS,
        "days": days,
        "groups": groups,
        "count": sum(group.count for group in groups),
        "older": older and str(older),
        "is_first_page": not form.cleaned_data["older"],
        "drafts": [open_draft(name) for name in sorted(drafted)],
    }
    return render(request, "not_understood/list.html", context)


@login_required
@drafters_only
@require_http_methods(["GET", "POST"])
def add_example(request: HttpRequest, message_id: str) -> HttpResponse:
    message = get_object_or_404(Message, id=message_id, role=Message.Role.CUSTOMER)
    conversation = message.conversation
    editing = editable(conversation.playbook)
    if editing is None:
        raise Http404
    context: dict[str, object] = {"message": message, "name": conversation.playbook}
    if editing.playbook is None:
        return render(request, "not_understood/add_example.html", context)

    known = known_values(conversation.id)
    masked = ExampleCheck(editing.playbook, known).mask.mask(message.text)
    # Checking against this customer's values would let a user who may not see them test guesses.
    personal = known if may_see(request, conversation.id) else []
    form = ExampleForm(
        request.POST if request.method == "POST" else None,
        initial={"text": " ".join(masked.split())},
        auto_id=f"{message.id}-%s",
        topics=topics(editing.playbook),
        check=ExampleCheck(editing.playbook, personal),
    )
    if form.is_valid():
        topic = form.cleaned_data["topic"]
        try:
            save = add_to_draft(editing, topic, form.cleaned_data["text"], operator_of(request.user))
        except ValidationError as error:
            form.add_error(None, error)
        else:
            said = _("Added to “%(topic)s” in draft %(number)d of %(name)s, which is not active yet.")
            messages.success(request, said % {"topic": topic.label, "number": save.number, "name": save.name})
            return redirect(f"{reverse('not_understood:list')}?{request.GET.urlencode()}".removesuffix("?"))
    status = 400 if form.errors else 200
    return render(request, "not_understood/add_example.html", context | {"form": form}, status=status)
