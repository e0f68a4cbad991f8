import pytest

from tests.adapters.llm.samples import RETAIL, TODAY, asking
from tests.adapters.llm.scripted_server import found
from turns.adapters.llm.reader.options import MAX_OPTIONS
from turns.core.contracts.menus import Menu, Option, picks_in
from turns.core.contracts.state import SlotState
from turns.core.picks.values import pick_of
from turns.core.readers.interface import ReaderContext

DESK, LAMP, RUG = (Option(id=name.lower(), label=name) for name in ("Desk", "Lamp", "Rug"))
OAK, PINE = Option(id="oak", label="oak"), Option(id="pine", label="pine")
ITEMS = Menu(options=(DESK, LAMP, RUG), listed=(1, 2))
FOR_EACH = next(name for name, slot in RETAIL.slots.items() if slot.for_each)
FILLING = next(name for name, slot in RETAIL.slots.items() if slot.fills == "order_id")
TEXT = "the bright thing and the soft thing"


@pytest.fixture
def pick(serve):
    def run(slot, menus, *answers, held=None):
        task = next(name for name, slots in RETAIL.task_slots.items() if "items" in slots)
        state = asking(task, "slot", slot)
        request = state.requests[0].replace(menus={slot: menus}, slots={slot: SlotState(value=held)})
        server, models = serve(found(*((quote, f"gives_{slot}", ids) for quote, ids in answers)))
        extraction = models.read(ReaderContext(TEXT, state.replace(requests=(request,)), RETAIL, TODAY), 30)
        return server.requests[0].question, extraction

    return run


def ids(extraction):
    [event] = extraction.events
    return [each["id"] for each in picks_in(event.value)]


def test_options_are_shown_with_the_numbers_that_the_customer_saw(pick):
    question, _ = pick("items", (ITEMS,), held=[pick_of(DESK)])
    assert question.splitlines()[:3] == [
        "Options for gives_items:",
        '{"id": "o1", "option": "Desk", "picked": true}',
        '{"id": "o2", "option": "Lamp", "number": 1}',
    ]


@pytest.mark.parametrize(
    "answers", [[(TEXT, "o2, o3")], [("the soft thing", "o3"), ("the bright thing", "O2")]]
)
def test_several_options_are_one_value(pick, answers):
    _, extraction = pick("items", (ITEMS,), *answers)
    assert ids(extraction) == ["lamp", "rug"]
    assert [quote.text for quote in extraction.quotes] == [TEXT]


@pytest.mark.parametrize("value", ["", "o9", "o2,o9", "Lamp"])
def test_anything_but_ids_on_offer_leaves_only_the_customers_words(pick, value):
    [event] = pick("items", (ITEMS,), (TEXT, value))[1].events
    assert (event.kind, event.value) == ("describe", None)


def test_a_pick_for_one_entry_keeps_those_of_the_others(pick):
    menus = tuple(Menu(options=(OAK, PINE), listed=(0, 1), entry=entry) for entry in (DESK, LAMP))
    _, extraction = pick(FOR_EACH, menus, (TEXT, "o4"), held=[pick_of(OAK, DESK)])
    assert extraction.events[0].value == [pick_of(OAK, DESK), pick_of(PINE, LAMP)]
    assert pick(FOR_EACH, menus, (TEXT, "o3,o4"))[1].events[0].kind == "describe"


def test_a_pick_that_stands_for_another_slot_fills_it(pick):
    menu = Menu(options=(Option(id="#W1234567", label="A lamp"),), listed=(0,))
    [event] = pick(FILLING, (menu,), (TEXT, "o1"))[1].events
    assert (event.subject, event.value) == ("order_id", "#W1234567")


def test_a_long_menu_is_cut_but_keeps_what_is_listed(pick):
    options = tuple(Option(id=number, label=f"Item {number}") for number in range(300))
    question, _ = pick("items", (Menu(options=options, listed=(299,)),))
    assert question.count('"id"') == MAX_OPTIONS
    assert '"Item 299", "number": 1' in question
