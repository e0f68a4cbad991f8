import pytest

from tests.console.demo.retail.visits import ADA, Visit


@pytest.mark.parametrize(
    "text",
    [
        "Apart from W1000001, cancel my orders",
        "Besides W1000001 and W1000002, cancel all my orders",
        "Other than W1000001, cancel all my orders",
        "With the exception of order W1000001, cancel my orders",
        "Apart from the lamp order, cancel all my orders",
        "Apart from the latest one, cancel my orders",
        "Cancel my orders apart from the latest one",
        "Cancel all my orders. Aside from W1000001",
        "Cancel all my orders except W1000001 and W1000002",
    ],
)
def test_an_exception_among_orders_leads_to_a_question(text):
    visit = Visit()
    visit.say(f"{ADA}. {text}")
    assert (len(visit.rehearsal.requests), visit.value("order_id")) == (1, None)
    assert visit.rehearsal.state.asked.kind == "slot"


@pytest.mark.parametrize(
    "texts",
    [
        ["Apart from the desk, return everything in W1000003"],
        ["Besides the desk, return the headphones in W1000003"],
        ["Return W1000003", "besides the desk, the headphones"],
    ],
)
def test_an_opening_exception_among_items_leads_to_a_question(texts):
    visit = Visit()
    visit.say(f"{ADA}. {texts[0]}", *texts[1:])
    assert (visit.value("items"), visit.rehearsal.state.asked.subject) == (None, "items")


def test_apart_from_that_excepts_no_order():
    visit = Visit()
    visit.say(f"{ADA}. Apart from that, cancel all my orders")
    assert len(visit.rehearsal.requests) == 3
