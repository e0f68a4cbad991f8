from io import StringIO

import pytest
from django.core.management import call_command

from tests.world import ADA
from turns.privacy import customer_search
from turns.privacy.customer_search import begin_search, conversations_of_customer, matches_of, search_step
from turns.store.models import Conversation


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(customer_search, "STEP_SIZE", 3)


def said(world, playbook, *texts, to_a_person=False):
    chat = world.chat(playbook)
    if to_a_person:
        chat.take_over()
    chat.say(*texts)
    return chat.id


def owners(start):
    return {
        each.conversation.id: each.owner
        for each in conversations_of_customer(Conversation.objects.get(id=start))
    }


def test_an_address_is_found_wherever_it_was_typed_and_another_customer_is_kept(world):
    hers = said(world, "retail", f"Where is W1000002? {ADA}")
    request = said(world, "retail", f"please delete my data:\n{ADA.upper()}.", to_a_person=True)
    by_name = said(world, "retail", "Where is W1000002?", "I don't know my email", "Ada Park", "94110")
    name_only = said(world, "retail", "This is Ada Park", to_a_person=True)
    his = said(
        world, "retail", "Where is W2000002? ben.okafor@example.com", "a person please", f"my wife is {ADA}"
    )
    similar = said(world, "retail", f"mail n{ADA} or {ADA}.au", to_a_person=True)
    expected = dict.fromkeys((hers, request, by_name), "theirs") | {name_only: "possible", his: "other"}
    assert owners(hers) == owners(request) == expected

    out = StringIO()
    call_command("erase", hers, "--customer", stdout=out)
    assert set(Conversation.objects.values_list("id", flat=True)) == {name_only, his, similar}
    assert f"{his}: kept, as it is another customer's" in out.getvalue()


def test_a_second_identity_slot_and_any_spelling_of_a_number_are_followed(world):
    both = said(world, "leads", "电话13800138000，微信 example_2026")
    wechat = said(world, "leads", "微信 example_2026")
    spellings = [
        said(world, "retail", text, to_a_person=True)
        for text in ("138/0013/8000", "+86 １３８００１３８０００", "幺三八零零幺三八零零零")
    ]
    said(world, "leads", "电话13900139000")
    assert owners(wechat) == dict.fromkeys((both, wechat, *spellings), "theirs")


def test_a_personal_value_that_is_in_no_input_is_found(world):
    hers, other = said(world, "retail", ADA), said(world, "retail", "hello", "Where is my order?")
    Conversation.objects.filter(id=other).update(personal_json=f'["{ADA}"]')  # as after a lookup
    assert owners(hers) == {hers: "theirs", other: "theirs"}


def test_a_conversation_that_arrives_during_a_later_pass_is_found(world):
    said(world, "leads", "电话13800138000，微信 example_2026")
    start = Conversation.objects.get(id=said(world, "leads", "微信 example_2026"))
    search = search_step(start, begin_search(start))
    assert search.values == ("13800138000",)
    late = said(world, "retail", "example_2026", to_a_person=True)
    while not search.is_finished:
        search = search_step(start, search)
    assert late in {each.conversation.id for each in matches_of(start, search)}
