from tests.world import ADA
from turns.privacy.customer_search import conversations_of_customer, of_same_customer
from turns.store.models import Conversation


def others_of(chat):
    return {each.id for each in of_same_customer(Conversation.objects.get(id=chat.id))} - {chat.id}


def test_an_account_links_conversations_and_a_name_alone_does_not(world):
    by_email, by_name, namesake, another_namesake = (world.chat() for _ in range(4))
    by_email.say(f"where is my order? I'm {ADA}")
    for chat in (by_name, namesake, another_namesake):
        chat.say("where is my order?", "I don't remember my e-mail", "Ada Park")
    by_name.say("94110")
    assert others_of(by_email) == {by_name.id}
    assert namesake.state.slots["full_name"].value
    assert others_of(namesake) == set()


def test_an_erasure_finds_the_account_id_typed_to_a_person(world):
    known, typed, other = (world.chat() for _ in range(3))
    known.say(f"where is W1000002? I'm {ADA}")
    typed.say("a human please", "my account is ada_park_1001, forget me")
    other.say("a human please", "my account is ada_park_10012")
    found = conversations_of_customer(Conversation.objects.get(id=known.id))
    assert {each.conversation.id: each.owner for each in found} == {known.id: "theirs", typed.id: "theirs"}
