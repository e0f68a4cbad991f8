import re
from dataclasses import dataclass

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from console.playbooks import drafts
from console.playbooks.diff import diff
from console.playbooks.forms import NAME, BeginForm, DraftForm, SourceField
from console.playbooks.models import DraftSave
from console.playbooks.texts import Text, active_text, check, find_text, newest_version
from console.playbooks.views.permissions import drafters_only, takes_a_playbook
from console.playbooks.views.versions import list_page, schema_url
from turns.core.playbook.errors import PlaybookError
from turns.pipeline.submit import operator_of


@dataclass(frozen=True)
class Editing:
    """What the editor holds: a text, the last save that its author knows of, and the version it began at."""

    source: str
    after: int
    base: str | None


@takes_a_playbook
@login_required
@drafters_only
@require_POST
def begin(request: HttpRequest) -> HttpResponse:
    form = BeginForm(request.POST, request.FILES)
    if not form.is_valid():
        return list_page(request, 400, form=form)
    name = form.cleaned_data["name"]
    if "source" in form.cleaned_data:
        last, active = drafts.last_save(name), active_text(name)
        editing = Editing(form.cleaned_data["source"], last.number if last else 0, _id_of(active))
        if last and not last.is_closed and last.source != editing.source:
            note = _("The file takes the place of draft %(number)d, by %(name)s, which stays in the history.")
            messages.info(request, note % {"number": last.number, "name": last.by})
        return _save(request, name, editing)
    return redirect("playbooks:draft", name)


@takes_a_playbook
@login_required
@drafters_only
@require_http_methods(["GET", "POST"])
def draft(request: HttpRequest, name: str) -> HttpResponse:
    if not re.fullmatch(NAME, name):
        raise Http404
    if request.method == "GET":
        return _editor(request, name, _opening(request, name))
    form = DraftForm(request.POST)
    # With its hidden fields damaged, a text counts as one that knew of no save, and so replaces none unasked.
    form.is_valid()
    data = form.cleaned_data
    return _save(
        request, name, Editing(data["source"], data.get("after", 0), data.get("base") and data["base"].id)
    )


@takes_a_playbook
@login_required
@drafters_only
@require_POST
def mistakes(request: HttpRequest, name: str) -> HttpResponse:
    """Checks what is being typed, and stores nothing."""
    source = SourceField(required=False).clean(request.POST.get("source"))
    return render(request, "playbooks/mistakes.html", {"mistakes": check(name, source).mistakes})


@login_required
@drafters_only
@require_POST
def discard(request: HttpRequest, name: str, ref: str) -> HttpResponse:
    save = find_text(name, ref).save
    if save is None:
        raise Http404
    if (last := drafts.last_save(name)) and last != save:
        messages.error(request, _("%(name)s has saved since, so nothing was discarded.") % {"name": last.by})
    else:
        drafts.discard(save, operator_of(request.user))
        messages.success(request, _("The draft is discarded. Its saves stay in the history."))
    return redirect("playbooks:playbook", name)


def _id_of(version: Text | None) -> str | None:
    return version.digest if version else None


def _opening(request: HttpRequest, name: str) -> Editing:
    last, active = drafts.last_save(name), active_text(name)
    after = last.number if last else 0
    if "from" in request.GET:
        text = find_text(name, request.GET["from"])
        return Editing(text.source, after, text.save.base_id if text.save else _id_of(active))
    if last and not last.is_closed:
        return Editing(last.source, after, last.base_id)
    version = active or newest_version(name)
    source = version.source if version else drafts.starter(name, schema_url(request))
    return Editing(source, after, _id_of(active))


def _save(request: HttpRequest, name: str, editing: Editing) -> HttpResponse:
    by = operator_of(request.user)
    try:
        save = drafts.save_draft(name, editing.source, by, after=editing.after, base=editing.base)
    except PlaybookError as error:
        return _editor(request, name, editing, 400, unstorable=error.mistakes[0])
    except drafts.SavedMeanwhileError as conflict:
        theirs = conflict.theirs
        # Having been shown what it would change, its author may save it again.
        informed = Editing(editing.source, theirs.number, editing.base)
        return _editor(request, name, informed, 409, theirs=theirs, diff=diff(theirs.source, editing.source))
    text, then = Text.of(save), request.POST.get("then")
    if then in ("trial", "review"):
        if not text.checked.mistakes:
            return redirect(f"playbooks:{then}", name, text.ref)
        messages.warning(
            request, _("The draft is saved, but it cannot run until its mistakes are put right.")
        )
    return redirect("playbooks:draft", name)


def _editor(
    request: HttpRequest, name: str, editing: Editing, status: int = 200, **context: object
) -> HttpResponse:
    active, saved = active_text(name), drafts.open_draft(name)
    mine = DraftSave.objects.filter(name=name, by=request.user.get_username()).order_by("-number").first()
    context |= {
        "name": name,
        "editing": editing,
        "mistakes": check(name, editing.source).mistakes,
        "active": active,
        "saved": saved,
        "is_saved": status == 200 and saved and saved.source == editing.source,
        "last_of_mine": mine.source if mine and mine.source != editing.source else "",
        "is_refused": status != 200,
        "is_behind": active and active.digest != editing.base and active.source != editing.source,
        "exists": bool(editing.after or newest_version(name)),
    }
    return render(request, "playbooks/draft.html", context, status=status)
