from django import template

from approvals.badges import APPROVAL, ATTEMPT, Badge
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus

register = template.Library()


@register.inclusion_tag("console/badge.html")
def approval_badge(status: str) -> dict[str, Badge]:
    return {"badge": APPROVAL[ApprovalStatus(status)]}


@register.inclusion_tag("console/badge.html")
def write_badge(status: str) -> dict[str, Badge]:
    return {"badge": ATTEMPT[AttemptStatus(status)]}
