"""Suggested messages for the demo, whose shop has Ada Park and her orders."""

from django.conf import settings

_HINTS = {
    "retail": (
        "Where is order #W1000004? My e-mail is ada.park@example.com",
        "Cancel order #W1000001, I no longer need it. My e-mail is ada.park@example.com",
        "I want a refund of $40 on order #W1000003. My e-mail is ada.park@example.com",
        "I'm Ada Park, zip 94110. Change the lamp in order #W1000002 to a blue one",
        "How long do refunds take?",
        "I'd like to talk to a person",
    ),
    "airline": (
        "Show my reservations. My user id is ada_park_1001",
        "I'd like to book a one way flight from Boston to Denver",
        "Cancel reservation PK4R7A, I'm sick",
        "Cancel reservation PK8M2B",
        "I want compensation for my cancelled flight on PK3W6D",
    ),
    "leads": (
        "我想采购一批办公电脑",
        "我们单位在上海，电话就不留了",
        "微信是 lihua_2024",
        "怎么收费？",
    ),
}


def for_playbook(name: str) -> tuple[str, ...]:
    """Empty outside the demo, where a playbook of the same name may use a real shop."""
    return _HINTS.get(name, ()) if settings.WARRANT_HOME.name == "demo" else ()
