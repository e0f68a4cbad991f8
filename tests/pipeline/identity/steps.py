import re

from tests.world import ADA

ASKED = "What is the verification code?"
STATUS = f"Where is order W1000004? I'm {ADA}"
CANCEL = f"Cancel order W1000001, I ordered it by mistake. I'm {ADA}"


def last_code(mailbox):
    return re.search(r"\b[0-9]{6}\b", mailbox.mails[-1].get_content())[0]


def wrong(code):
    return f"{(int(code) + 1) % 10**6:06}"


def asked(world, text=STATUS, playbook="retail"):
    chat = world.chat(playbook)
    assert chat.say(text).endswith(ASKED)
    return chat


def recipients(mailbox):
    return [mail["To"] for mail in mailbox.mails]
