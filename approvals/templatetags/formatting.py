from datetime import datetime

from django import template
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from approvals.badges import APPROVAL, ATTEMPT, Badge
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus

register = template.Library()


@register.filter
def moment(at: datetime) -> SafeString:
    """Format in the site's time zone, with its name. approvals.js converts it to the user's."""
    shown = formats.date_format(timezone.localtime(at), "Y-m-d H:i T")
    return format_html('<time datetime="{}" data-moment>{}</time>', at.isoformat(), shown)


@register.inclusion_tag("console/badge.html")
def approval_badge(status: str) -> dict[str, Badge]:
    return {"badge": APPROVAL[ApprovalStatus(status)]}


@register.inclusion_tag("console/badge.html")
def write_badge(status: str) -> dict[str, Badge]:
    return {"badge": ATTEMPT[AttemptStatus(status)]}
