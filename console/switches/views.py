from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from console.switches.board import switches
from turns.pipeline.ports import site_ports
from turns.pipeline.restore import UNFINISHED
from turns.pipeline.submit import operator_of
from turns.store.audit_log import audit
from turns.store.models import AuditEntry, Pause
from turns.store.switches import ToolMode, set_mode


class SwitchForm(forms.Form):
    name = forms.CharField()
    mode = forms.CharField()
    reason = forms.CharField(required=False, max_length=Pause._meta.get_field("reason").max_length)

    def clean(self) -> None:
        if self.errors:
            return
        switch = next((each for each in switches() if each.name == self.cleaned_data["name"]), None)
        if switch is None:
            raise forms.ValidationError(_("No active playbook has this tool."))
        if self.cleaned_data["mode"] not in switch.modes:
            raise forms.ValidationError(_("This switch has no such setting."))
        if switch.pause and switch.pause.reason == UNFINISHED:
            raise forms.ValidationError(
                _("A restore was interrupted. Run `warrant restore --already-restored` first.")
            )


@login_required
@permission_required("turns.view_conversation", raise_exception=True)
@require_safe
def board(request: HttpRequest) -> HttpResponse:
    return _page(request)


@login_required
@permission_required("turns.supervise", raise_exception=True)
@require_POST
def change(request: HttpRequest) -> HttpResponse:
    form = SwitchForm(request.POST)
    if not form.is_valid():
        return _page(request, form)
    name, mode = form.cleaned_data["name"], ToolMode(form.cleaned_data["mode"])
    set_mode(name, mode, form.cleaned_data["reason"])
    audit(operator_of(request.user), AuditEntry.Act.SWITCH, name, detail=mode)
    messages.success(request, _("The switch is set."))
    return redirect("switches:switches")


def _page(request: HttpRequest, refused: SwitchForm | None = None) -> HttpResponse:
    context = {"switches": switches(), "form": refused, "now": site_ports().now()}
    return render(request, "switches/board.html", context, status=400 if refused else 200)
