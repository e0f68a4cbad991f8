from django.http import HttpRequest


def is_htmx(request: HttpRequest) -> bool:
    """Unlike `request.htmx`, this also works for a request that an earlier middleware answers."""
    return "HX-Request" in request.headers
