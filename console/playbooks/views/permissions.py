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


# In a form body, a character is up to four bytes, each percent-encoded as three.
allow_playbook_body = LargeBody(12 * MAX_CHARACTERS + 4096, _too_long)
allow_page_state = LargeBody(
    2 * 2**20, lambda request: refusal(_("This session is too long. Start again."), 413)
)


def refusal(why: str, status: int) -> HttpResponse:
    """A plain-text error appears in the page's alert and is not swapped in, so typed text is kept."""
    return HttpResponse(why, status=status, content_type="text/plain; charset=utf-8")
