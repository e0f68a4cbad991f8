from tests.world import ADA
from turns.privacy.customer_search import of_same_customer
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
