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
from console.playbooks.forms import NAME, DraftForm, NewDraftForm, SourceField
from console.playbooks.models import DraftSave
from console.playbooks.texts import Text, active_text, check, find_text, newest_version
from console.playbooks.views.permissions import allow_playbook_body, drafters_only
from console.playbooks.views.versions import list_page, schema_url
from turns.core.playbook.errors import PlaybookError
from turns.pipeline.submit import operator_of


@dataclass(frozen=True)
class EditorState:
    """The editor's text, the last save that its author saw, and the version that it is based on."""

    source: str
    after: int
    base: str | None


@allow_playbook_body
@login_required
@drafters_only
@require_POST
def begin(request: HttpRequest) -> HttpResponse:
    form = NewDraftForm(request.POST, request.FILES)
    if not form.is_valid():
        return list_page(request, 400, form=form)
    name = form.cleaned_data["name"]
    if "source" in form.cleaned_data:
        last, active = drafts.last_save(name), active_text(name)
        editing = EditorState(form.cleaned_data["source"], last.number if last else 0, _id_of(active))
        if last and not last.is_closed and last.source != editing.source:
            note = _("The file replaces draft %(number)d, by %(name)s, which stays in the history.")
            messages.info(request, note % {"number": last.number, "name": last.by})
        return _save(request, name, editing)
    return redirect("playbooks:draft", name)


@allow_playbook_body
@login_required
@drafters_only
@require_http_methods(["GET", "POST"])
def draft(request: HttpRequest, name: str) -> HttpResponse:
    if not re.fullmatch(NAME, name):
        raise Http404
    if request.method == "GET":
        return _editor(request, name, _initial_state(request, name))
    form = DraftForm(request.POST)
    # If the hidden fields are invalid, assume that the author saw no save, so none is overwritten.
    form.is_valid()
    data = form.cleaned_data
    return _save(
        request, name, EditorState(data["source"], data.get("after", 0), data.get("base") and data["base"].id)
    )


@allow_playbook_body
@login_required
@drafters_only
@require_POST
def mistakes(request: HttpRequest, name: str) -> HttpResponse:
    """Check the text being typed, without storing it."""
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


def _initial_state(request: HttpRequest, name: str) -> EditorState:
    last, active = drafts.last_save(name), active_text(name)
    after = last.number if last else 0
    if "from" in request.GET:
        text = find_text(name, request.GET["from"])
        return EditorState(text.source, after, text.save.base_id if text.save else _id_of(active))
    if last and not last.is_closed:
        return EditorState(last.source, after, last.base_id)
    version = active or newest_version(name)
    source = version.source if version else drafts.starter(name, schema_url(request))
    return EditorState(source, after, _id_of(active))


def _save(request: HttpRequest, name: str, editing: EditorState) -> HttpResponse:
    by = operator_of(request.user)
    try:
        save = drafts.save_draft(name, editing.source, by, after=editing.after, base=editing.base)
    except PlaybookError as error:
        return _editor(request, name, editing, 400, unstorable=error.mistakes[0])
    except drafts.SaveConflictError as conflict:
        theirs = conflict.theirs
        # The author now sees the conflict's diff, so the next save is allowed.
        informed = EditorState(editing.source, theirs.number, editing.base)
        return _editor(request, name, informed, 409, theirs=theirs, diff=diff(theirs.source, editing.source))
    text, then = Text.of(save), request.POST.get("then")
    if then in ("dry_run", "review"):
        if not text.checked.mistakes:
            return redirect(f"playbooks:{then}", name, text.ref)
        messages.warning(request, _("The draft is saved, but it cannot run until its mistakes are fixed."))
    return redirect("playbooks:draft", name)


def _editor(
    request: HttpRequest, name: str, editing: EditorState, status: int = 200, **context: object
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
