from django import template

from traces.describing import describe_reason

register = template.Library()
register.filter(describe_reason)
