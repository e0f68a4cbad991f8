import logging

import pytest
from django.apps import apps

from console.models import Key
from tests.pipeline.identity.steps import ASKED, CANCEL, STATUS, asked, last_code, wrong
from traces.cases.export import make_case
from traces.replay.run import replay_one
from traces.why.build import explain
from turns.core.contracts.base import digest
from turns.core.values.one_time_codes import asks_for_new_code, find_codes
from turns.store import identity_codes
from turns.store.models import Message, RememberedRequest

CODE = "739184"


@pytest.fixture(autouse=True)
def known_code(monkeypatch):
    codes = iter(range(int(CODE), 10**6, 7))
    monkeypatch.setattr(identity_codes.secrets, "randbelow", lambda limit: next(codes))


def everything_stored():
    return "\n".join(str(vars(row)) for model in apps.get_models() for row in model._base_manager.all())


@pytest.mark.parametrize(
    "typed", [CODE, "739 184", "739-184", "７３９１８４", "The code is 739184.", "code:739184", "7 3 9 1 8 4"]
)
def test_a_code_reaches_neither_the_reader_nor_any_record(world, mailbox, caplog, typed):
    caplog.set_level(logging.INFO, logger="turns")
    read, reader = [], world.ports.read
    world.swap(read=lambda context, seconds: read.append(context.text) or reader(context, seconds))
    chat = asked(world)
    assert chat.say(typed).startswith("Thank you, that is the right code. Order #W1000004")
    chat.say(typed)
    assert ["••••••" in text for text in read] == [False, True, True]
    stored = everything_stored()
    assert "••••••" in stored
    assert not [each for each in (typed, f" {CODE}", f'"{CODE}', f"'{CODE}") if each in stored + caplog.text]


def test_the_other_words_of_the_message_are_read(world, mailbox):
    chat = asked(world)
    assert "Order #W1000002" in chat.say(f"{CODE}. Sorry, I meant order W1000002")
    assert Message.objects.filter(text="••••••. Sorry, I meant order W1000002").exists()


def test_a_code_is_hidden_from_a_person_who_has_taken_over(world, mailbox):
    chat = asked(world)
    chat.take_over()
    assert chat.post(f"it is {CODE}").arrival.payload.text == "it is ••••••"


@pytest.mark.parametrize(
    "text",
    ["94110", "W1000004", "#123456", "order 123456", "my zip code is 200120", "$123456", "555 123 4567"],
)
def test_another_number_is_no_try(world, mailbox, text):
    chat = asked(world)
    message = chat.post(text).arrival.payload
    assert (message.text, message.code) == (text, None)


def test_naming_a_guess_as_an_order_number_tells_nothing(world, mailbox):
    message = asked(world).post(f"order {CODE}").arrival.payload
    assert (message.text, message.code) == (f"order {CODE}", None)


def test_six_digits_stay_when_no_code_was_asked_for(world, mailbox):
    assert world.chat().post("123456").arrival.payload.text == "123456"


@pytest.mark.parametrize("text", ["1234567", "123456.00", "B123456", "+1 415 555 123 456", "123456@qq.com"])
def test_digits_inside_something_else_are_no_code(text):
    assert find_codes(text) == []


def test_a_missing_parcel_is_no_request_for_a_code():
    assert not any(map(asks_for_new_code, ["I didn't receive my order", "我没收到货"]))


def test_an_idempotency_key_keeps_no_digest_of_the_code(world, mailbox, client):
    world.eager = True
    chat, (_, secret) = asked(world), Key.objects.issue("site")
    path, headers = f"/api/v1/conversations/{chat.id}/messages/", {"Authorization": f"Bearer {secret}"}
    headers["Idempotency-Key"] = "one"
    answers = [
        client.post(f"{path}?wait=0", {"text": CODE}, "application/json", headers=headers) for _ in "ab"
    ]
    assert answers[0].json()["turn"] == answers[1].json()["turn"]
    assert RememberedRequest.objects.get().fingerprint == digest(path, {"text": "••••••"})


def test_replay_cases_and_the_why_page_go_by_the_record(world, mailbox, settings):
    chat = asked(world, CANCEL)
    chat.say(wrong(CODE), "resend")
    chat.say(last_code(mailbox), "yes")
    chat.decide()
    settings.TURNS_TYPED_IDENTITY = "trust"
    replayed = replay_one(chat.id, None)
    assert (replayed.divergence, replayed.obstacle, len(mailbox.mails)) == (None, None, 2)
    last = Message.objects.filter(conversation_id=chat.id).latest("number")
    made = make_case(chat.id, last.turn)
    assert made.result.passed
    assert "code: right" in made.source
    chain = explain(last).sentences[0]
    assert chain.unbroken
    assert [each.says for each in chain.sources if each.kind == "identity"] == [
        "The customer entered the code that was sent to the address on record."
    ]


def test_a_hand_over_for_want_of_a_mail_server_replays(world):
    chat = world.chat()
    assert not chat.say(STATUS).endswith(ASKED)
    assert replay_one(chat.id, None).divergence is None
    assert make_case(chat.id, chat.traces[-1].turn).result.passed
