from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

from turns.channels.api.permissions import HasKey
from turns.pipeline.ports import site_ports


class IsStaff(HasKey):
    message = "Metrics need the key of a user with a role: `warrant add_key NAME --user NAME`."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return bool(getattr(request.user, "role", ""))


@extend_schema(exclude=True)
class Metrics(APIView):
    permission_classes = [IsStaff]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A scraper need not accept JSON, which is only for errors."""
        return super().perform_content_negotiation(request, force=True)

    def get(self, request: Request) -> HttpResponse:
        # Imported late: a deployment that nobody scrapes should not load them.
        from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

        from console.monitoring.metrics import DatabaseCollector

        return HttpResponse(generate_latest(DatabaseCollector(site_ports().now())), CONTENT_TYPE_PLAIN_0_0_4)
