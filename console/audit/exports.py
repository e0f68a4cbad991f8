"""Logs every file that staff download, so that a new export cannot forget to."""

from django.http import HttpRequest, HttpResponse

from console.site.middleware import View
from turns.pipeline.submit import operator_of
from turns.store.audit_log import audit
from turns.store.models import AuditEntry, Input


def audit_exports(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_file = response.get("Content-Disposition", "").startswith("attachment")
        if is_file and request.method != "HEAD" and request.user.is_authenticated and request.resolver_match:
            inputs = Input.objects.filter(turn=request.resolver_match.kwargs.get("turn_id", ""))
            conversation = inputs.values_list("conversation_id", flat=True).first() or ""
            # The path, not the file's name or the query, which may hold what someone typed.
            audit(operator_of(request.user), AuditEntry.Act.EXPORT, request.path[:150], conversation)
        return response

    return middleware
