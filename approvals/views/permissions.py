from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest

from approvals.available_actions import Viewer
from approvals.limits import limit_of

readers_only = permission_required("turns.view_approval", raise_exception=True)
deciders_only = permission_required("turns.decide_approval", raise_exception=True)


def viewer_of(request: HttpRequest) -> Viewer:
    user_id = str(request.user.pk)
    may = request.user.has_perm
    return Viewer(user_id, may("turns.decide_approval"), limit_of(user_id), may("turns.supervise"))
