from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from tests.world import ADA
from turns.store.models import Conversation, Input


def key(value):
    return {"Idempotency-Key": value}


def test_a_repeated_message_gets_the_first_answer_and_makes_no_second_turn(talk, world):
    chat = talk()
    chat.say(f"Refund $40 on W1000003, {ADA}")
    first, again = chat.post("yes", **key("k1")), chat.post("yes", **key('"k1"'))
    assert again.json() == first.json()
    assert (Input.objects.filter(kind="message").count(), len(world.shop.ledger)) == (2, 1)


def test_the_same_key_with_another_body_is_refused(talk):
    chat = talk()
    chat.post("hello", **key("k1"))
    answer = chat.post("goodbye", **key("k1"))
    assert (answer.status_code, answer.json()["code"]) == (422, "IDEMPOTENCY_KEY_REUSED")
    assert Input.objects.count() == 1


def test_keys_are_scoped_to_the_api_key(talk, api):
    one, other = api(), api()
    ids = [
        client.post("/api/v1/conversations/", {"playbook": "retail"}, headers=key("k1")).json()["id"]
        for client in (one, one, other)
    ]
    assert ids[0] == ids[1] != ids[2]
    assert Conversation.objects.count() == 2


def test_a_refused_request_does_not_use_up_its_key(talk):
    chat = talk()
    assert chat.post("", **key("k1")).status_code == 400
    assert chat.post("hello", **key("k1")).status_code == 200


def test_duplicates_sent_at_once_make_one_input(talk, world):
    chat = talk()
    world.eager = False

    def send(_):
        try:
            return chat.post("hello", "?wait=0", **key("k1")).json()["turn"]
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(send, range(6)))) == 1
    assert Input.objects.count() == 1
