from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from traces.diagnosis import flag_list, flags
from traces.diagnosis.execution import receipts_to_look_up
from traces.diagnosis.forms import FlagForm, VerdictForm
from traces.diagnosis.layers import NO_LAYER, VERDICTS
from traces.diagnosis.masking import mask_diagnosis
from traces.diagnosis.models import Drill, Flag, Lookup, Note
from traces.diagnosis.queries import IncompleteRecordError, SentenceRecords
from traces.diagnosis.report import Diagnosis
from traces.views import why_page
from turns.core.reasons.audit import AuditReason
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.store.audit_log import audit
from turns.store.models import AuditEntry, Message
from turns.store.models.personal import masked_by

PAGE = 50
_ANSWERS = {"yes": True, "no": False, "unsure": None}


@require_safe
@login_required
@permission_required("turns.view_trace", raise_exception=True)
def list_flags(request: HttpRequest) -> HttpResponse:
    verdict = request.GET.get("verdict", "")
    verdict = verdict if verdict in VERDICTS else ""
    page = Paginator(flag_list.open_first(verdict), PAGE).get_page(request.GET.get("page"))
    page.object_list = list(page.object_list)  # load rows first, so masking needs only one query
    return render(
        request,
        "traces/flags.html",
        {"page": page, "verdict_counts": flag_list.verdict_counts(), "only": verdict},
    )


@require_POST
@login_required
@permission_required("turns.view_trace", raise_exception=True)
def raise_flag(request: HttpRequest, message_id: str, index: int) -> HttpResponse:
    message, form = get_object_or_404(Message, id=message_id), FlagForm(request.POST)
    if index >= len(message.sentences):
        raise Http404
    if not form.is_valid():
        return why_page(request, message, index, form)
    flag = flags.raise_flag(message, index, request.user.get_username(), form.cleaned_data["note"])
    _audit(request, AuditEntry.Act.FLAG, flag)
    messages.success(request, _("The sentence is flagged."))
    return redirect("traces:diagnosis", flag.id)


@require_safe
@login_required
@permission_required("turns.view_trace", raise_exception=True)
def diagnosis(request: HttpRequest, flag_id: int) -> HttpResponse:
    return _page(request, _flag(flag_id))


@require_POST
@login_required
@permission_required("turns.diagnose", raise_exception=True)
def answer(request: HttpRequest, flag_id: int) -> HttpResponse:
    flag, given = _flag(flag_id), request.POST.get("answer", "")
    found = _diagnosis(flag, _load_records(flag))
    question = found.question if found else None
    if given == "restart":
        flags.clear_answers(flag)
        _audit(request, AuditEntry.Act.DIAGNOSIS, flag, AuditReason.ANSWERS_CLEARED())
    elif question and question.key == request.POST.get("question") and given in _ANSWERS:
        flags.answer(flag, question.key, _ANSWERS[given], request.user.get_username())
        _audit(request, AuditEntry.Act.DIAGNOSIS, flag, AuditReason.QUESTION_ANSWERED())
    else:
        messages.warning(request, _("That question is no longer the open one, so your answer was not kept."))
    return redirect("traces:diagnosis", flag.id)


@require_POST
@login_required
@permission_required("turns.diagnose", raise_exception=True)
def look_up(request: HttpRequest, flag_id: int) -> HttpResponse:
    flag = _flag(flag_id)
    if records := _load_records(flag):
        with masked_by(None):
            flags.look_up_receipts(flag, records, site_ports().tools, request.user.get_username())
        if receipts_to_look_up(records):
            _audit(request, AuditEntry.Act.DIAGNOSIS, flag, AuditReason.RECEIPT_LOOKED_UP())
    return redirect("traces:diagnosis", flag.id)


@require_POST
@login_required
@permission_required("turns.diagnose", raise_exception=True)
def verdict(request: HttpRequest, flag_id: int) -> HttpResponse:
    flag, form = _flag(flag_id), VerdictForm(request.POST)
    if not form.is_valid():
        return _page(request, flag, form)
    proposed = _proposal(_diagnosis(flag, _load_records(flag)))
    flags.record_verdict(flag, proposed=proposed, by=request.user.get_username(), **form.cleaned_data)
    _audit(request, AuditEntry.Act.VERDICT, flag, form.cleaned_data["verdict"])
    messages.success(request, _("The verdict is recorded."))
    return redirect("traces:diagnosis", flag.id)


def _audit(request: HttpRequest, act: AuditEntry.Act, flag: Flag, detail: str = "") -> None:
    audit(operator_of(request.user), act, flag.id, flag.conversation_id, detail)


def _flag(flag_id: int) -> Flag:
    return get_object_or_404(Flag.objects.select_related("message"), id=flag_id)


def _load_records(flag: Flag) -> SentenceRecords | None:
    try:
        with masked_by(None):
            return SentenceRecords(flag.message, flag.sentence)
    except IncompleteRecordError:
        return None


def _diagnosis(flag: Flag, records: SentenceRecords | None) -> Diagnosis | None:
    with masked_by(None):
        return flags.diagnosis_of(flag, records) if records else None


def _proposal(found: Diagnosis | None) -> str:
    if found is None or found.question:
        return ""
    return found.layer or ("" if found.unjudged else NO_LAYER)


def _page(request: HttpRequest, flag: Flag, invalid_form: VerdictForm | None = None) -> HttpResponse:
    records = _load_records(flag)
    found = _diagnosis(flag, records)
    # Do not mask a drill: it has no real customer, and its questions need the real values.
    is_drill = Drill.objects.filter(conversation_id=flag.conversation_id).exists()
    shown = found if is_drill else mask_diagnosis(flag.conversation_id, found)
    notes = list(Note.objects.filter(flag=flag).order_by("id"))
    # A verdict that stands is the last note, since a later report reopens the flag.
    chosen = {"verdict": flag.verdict or _proposal(found), "defect": notes[-1].defect}
    context = {
        "flag": flag,
        "message": flag.message,
        "diagnosis": shown,
        "masked": shown != found,
        "can_look_up": bool(records and receipts_to_look_up(records)),
        "lookups": Lookup.objects.filter(flag=flag).order_by("id"),
        "notes": notes,
        "form": invalid_form or VerdictForm(initial=chosen),
    }
    return render(request, "traces/diagnosis.html", context, status=400 if invalid_form else 200)
