import pytest


class Channel:
    """A customer's conversation, as a channel with a key of its own sees it."""

    def __init__(self, client, playbook="retail"):
        self.client = client
        self.id = client.post("/api/v1/conversations/", {"playbook": playbook}).json()["id"]
        self.url = f"/api/v1/conversations/{self.id}/"

    def post(self, text, query="", **headers):
        return self.client.post(f"{self.url}messages/{query}", {"text": text}, headers=headers)

    def say(self, *texts):
        answers = [self.post(text) for text in texts]
        assert [answer.status_code for answer in answers] == [200] * len(texts)
        return " ".join(reply["text"] for reply in answers[-1].json()["replies"])

    def state(self, path=""):
        return self.client.get(self.url + path).json()

    def messages(self):
        return self.state("messages/")["results"]


@pytest.fixture
def talk(transactional_db, world, api):
    """Real commits, since a worker is woken only after one."""
    world.eager = True
    return lambda playbook="retail": Channel(api(), playbook)
