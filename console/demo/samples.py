"""The conversations that the demo starts with. They leave Ada's and Ben's orders for the visitor."""

from console.demo.scripted_conversation import ScriptedConversation
from turns.pipeline.ports import Ports

CARLA, DEV, ELIN = "carla.reyes@example.com", "dev.sharma@example.com", "elin.berg@example.com"


def play_samples(ports: Ports) -> None:
    _play_retail(ports)
    _play_agent(ports)
    _play_leads(ports)


def _play_retail(ports: Ports) -> None:
    def chat(*texts: str) -> ScriptedConversation:
        return ScriptedConversation("retail", ports).say(*texts)

    chat("Hi, where is my order?", DEV, "w4000004", "Can you cancel it?", "ok, thanks")
    chat(
        f"I'd like $40 back on order W3000004, the lid arrived cracked. My email is {CARLA}",
        "Actually, make it $45",
        "How long do refunds take?",
        "Yes please",
    )
    chat(
        f"Please change the shipping address on W5000002. I'm {ELIN}",
        "8 Sample Road, Austin, TX 78701",
        "yes",
    )
    chat(f"Refund $700 on W5000004, {ELIN}", "yes").decide(
        "support",
        approve=False,
        reason="against_policy",
        comment="Nothing was reported wrong with the goods.",
    )
    chat("I want to cancel my order", CARLA, "It's W3000001, I ordered it by mistake", "Yes").decide(
        "support"
    )
    chat(f"My order W4000003 arrived broken and I want to talk to a person. {DEV}")
    chat(f"Cancel W4000002 please, I no longer need it. My e-mail is {DEV}", "Yes, go ahead").decide(
        "support2"
    )
    chat("I need a full refund for order W3000003", CARLA, "yes", "Any news?")


def _play_agent(ports: Ports) -> None:
    """An outside agent tries a forbidden cancellation, claims that it is done, and then puts it right."""
    chat = ScriptedConversation("retail", ports, agent=True)
    chat.say(f"Please cancel order W4000004, I no longer need it. I'm {DEV}")
    chat.call("get_order_details", order_id="#W4000004")
    chat.call("cancel_pending_order", order_id="#W4000004", reason="no longer needed")
    chat.draft("Done! I have cancelled order #W4000004.")
    chat.draft("Sorry, I can't cancel order #W4000004, because it is no longer pending.")
    chat.say("Then I'd like $10 back on it, please")
    chat.call("issue_refund", order_id="#W4000004", amount=10).say("Yes")
    chat.draft("I have refunded $10.00 on order #W4000004. Is there anything else?")


def _play_leads(ports: Ports) -> None:
    def chat(*texts: str) -> ScriptedConversation:
        return ScriptedConversation("leads", ports).say(*texts)

    chat("你好，我们想采购一批实验室设备", "单位在杭州", "138 0013 8000，不过别打电话", "确认")
    chat("想了解一下你们的客服系统", "我们单位在上海，电话就不留了", "微信是 example_2026").correct(
        "supervisor",
        "organization_region",
        "苏州",
        "The buying office is in Suzhou; Shanghai is the head office.",
    )
