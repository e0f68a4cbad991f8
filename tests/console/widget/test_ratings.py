from console.widget.models import Rating
from tests.world import ADA, LEE
from turns.privacy.erasure import erase
from turns.store.models import Conversation


def ratings(customer):
    return {each["number"]: each["rating"] for each in customer.ask().json()["messages"] if "rating" in each}


def rate(customer, number, rating):
    return customer.call("rate", session=customer.session, number=number, rating=rating).status_code


def test_only_the_reply_that_ends_a_request_is_rated_and_only_by_its_customer(visitor):
    customer = visitor().open()
    customer.say(f"Refund $25 on order W1000003, {ADA}", "yes", "thanks")
    assert ratings(customer) == {4: ""}
    assert [rate(customer, number, "up") for number in (1, 2, 3, 6, 99)] == [400] * 5
    assert rate(customer, 4, "sideways") == rate(visitor().open(), 4, "down") == 400
    assert not Rating.objects.exists()


def test_a_thumbs_down_leads_to_its_conversation_until_that_is_erased(visitor, world, signed_in, support):
    customer, reader = visitor().open(), signed_in(support)
    customer.say(f"Refund $25 on order W1000003, {ADA}", "yes")
    assert rate(customer, 4, "up") == rate(customer, 4, "down") == 200
    assert ratings(customer) == {4: "down"}
    conversation = Conversation.objects.get().id
    assert "of 1 ratings" in reader.get("/overview/").text
    assert f'href="/conversations/{conversation}/">I have refunded' in reader.get("/overview/down/").text
    assert conversation not in reader.get("/overview/up/").text
    assert erase(conversation, LEE, world.time)
    assert not Rating.objects.exists()
