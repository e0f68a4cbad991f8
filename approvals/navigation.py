from functools import cache
from typing import Any

from django.http import HttpRequest

from approvals import attention, queue
from turns.pipeline.ports import site_ports


def counts(request: HttpRequest) -> dict[str, Any]:
    """Context for the navigation. Each value is queried lazily, at most once."""
    return {
        "pending_approvals": cache(lambda: queue.waiting(site_ports().now()).count()),
        "needing_attention": cache(lambda: attention.count(site_ports().now())),
        "pauses": cache(lambda: list(attention.paused(site_ports().now()))),
    }
