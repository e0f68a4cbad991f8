"""The console's own address, for links that are read outside it."""

from django.conf import settings
from django.http import HttpRequest

from turns.store.models import Destination


def origin_of(request: HttpRequest) -> str:
    return settings.WARRANT_PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def link_for(destination: Destination, path: str) -> str:
    return f"{settings.WARRANT_PUBLIC_URL or destination.origin}{path}"
