from bench.deployment import eventually
from tests.world import ADA

SMALL_REFUND = f"I want a refund of $40 on order #W1000003. My e-mail is {ADA}"
LARGE_REFUND = f"I want a refund of $700 on order #W1000007. My e-mail is {ADA}"


def post(client, conversation, text, key=None):
    """Send a message without waiting for its turn."""
    return client.request("POST", f"conversations/{conversation}/messages/", {"text": text}, key, wait=0)


def told(client, conversation, words):
    """Wait for a reply with these words. Returns every reply."""

    def look():
        replies = [m["text"] for m in client.messages(conversation) if m["role"] == "assistant"]
        return replies if any(words in reply for reply in replies) else None

    return eventually(look, repr(words))
