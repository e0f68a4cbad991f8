from functools import cache
from typing import Any

from django.http import HttpRequest

from approvals import attention, queue
from turns.runner.ports import site_ports


def counts(request: HttpRequest) -> dict[str, Any]:
    """The numbers in the navigation. Each is counted only if the page shows it, and then once."""
    return {
        "pending_approvals": cache(lambda: queue.waiting(site_ports().now()).count()),
        "needing_attention": cache(lambda: attention.count(site_ports().now())),
    }
