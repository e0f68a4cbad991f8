from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from console.site.middleware import LargeBody
from turns.core.playbook.document import MAX_CHARACTERS

readers_only = permission_required("turns.view_trace", raise_exception=True)
drafters_only = permission_required("turns.draft_playbook", raise_exception=True)
activators_only = permission_required("turns.activate_playbook", raise_exception=True)


def _too_long(request: HttpRequest) -> HttpResponse:
    detail = _("Nothing was saved. A playbook has at most %(limit)s characters.")
    context = {"status": 413, "title": _("Too large"), "detail": detail % {"limit": f"{MAX_CHARACTERS:,}"}}
    return HttpResponse(render_to_string("error.html", context), status=413)


# In a form, a character is up to four bytes, each written as three.
takes_a_playbook = LargeBody(12 * MAX_CHARACTERS + 4096, _too_long)
carries_its_work = LargeBody(
    2 * 2**20, lambda request: refusal(_("This has grown too long. Start again."), 413)
)


def refusal(why: str, status: int) -> HttpResponse:
    """Plain text is shown in the page's alert and never swapped in, so what was typed stays."""
    return HttpResponse(why, status=status, content_type="text/plain; charset=utf-8")
