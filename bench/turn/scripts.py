"""Two conversations of ten messages with the retail example. Each ends with no request open."""

from bench.customers import PRESS_YES

WITHOUT_TOOLS = (
    "Hi there",
    "How long do refunds take?",
    "I want to cancel my order",
    "It's {order}, I ordered it by mistake",
    "Why do you need my email?",
    "Never mind, forget it",
    "I'd like $40 back on order {order}, the lid arrived cracked",
    "Actually, make it $45",
    "Do you take PayPal?",
    "Never mind, forget it",
)
# Two requests, with five lookups, gates, a pressed yes and a write.
WITH_TOOLS = (
    "Hi, where is my order?",
    "My e-mail is {email}",
    "It's {order}",
    "I'd like a refund on that order, the lid arrived cracked",
    "$0.20",
    "Actually, make it $0.15",
    "How long do refunds take?",
    PRESS_YES,
    "Do you take PayPal?",
    "ok, thanks",
)
