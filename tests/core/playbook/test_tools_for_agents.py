import pytest

from console.demo.examples import example_source
from tests.manual.pages import example
from turns.core.lint import check_playbook
from turns.core.playbook.agent_tools import Binding, agent_tools
from turns.core.playbook.errors import PlaybookError
from turns.core.playbook.loader import parse_playbook

TRIPS = """\
format: 1
name: trips
language: en
slots:
  flight: {type: id, label: flight, pattern: "HAT[0-9]{3}", ask: Which flight is it?}
  day: {type: date, label: day, ask: Which day is it?}
""" + example("docs/guides/agents.md", "serves: search")


def tools_of(source):
    return agent_tools(parse_playbook(source))


def test_a_write_is_guarded_by_its_task_and_its_arguments_fill_that_tasks_slots():
    tools = tools_of(example_source("retail"))

    assert tools["exchange_delivered_order_items"].task == "exchange_items"
    assert tools["exchange_delivered_order_items"].bindings == {
        "order_id": Binding("order_id"),
        "item_ids": Binding("items"),
        "new_item_ids": Binding("new_items"),
        "payment_method_id": Binding("payment_method"),
    }
    assert tools["modify_user_address"].bindings["zip"] == Binding("address", "zip")
    assert tools["modify_user_address"].computed == ("user_id",)


def test_a_read_is_guarded_by_the_task_that_reports_it_or_the_step_that_identifies():
    tools = tools_of(example_source("retail"))

    assert (tools["get_order_details"].task, tools["get_user_details"].task) == (
        "order_status",
        "show_profile",
    )
    assert tools["find_user_id_by_email"].last == tools["find_user_id_by_email"].step


def test_a_compensation_is_not_for_agents():
    tools = tools_of(example_source("leads"))

    assert list(tools) == ["submit_request"]
    assert (tools["submit_request"].computed, tools["submit_request"].generated) == (
        ("may_call",),
        ("summary",),
    )


def test_a_task_for_agents_only_is_not_offered_to_customers():
    playbook = check_playbook(TRIPS, "trips")

    assert list(playbook.offered_tasks) == ["book"]
    assert list(agent_tools(playbook)) == ["search", "book"]
    assert agent_tools(playbook)["book"].extras == ()


def test_a_write_that_two_tasks_make_needs_one_to_serve_it():
    second = TRIPS[TRIPS.index("  book:\n    label") :].replace("  book:", "  rebook:")

    assert "book" not in tools_of(TRIPS + second)
    assert tools_of(TRIPS + second + "    serves: book\n")["book"].task == "rebook"


@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [
        ("serves: search", "serves: serch", "unknown tool `serch`"),
        ("serves: search", "serves: book", "cannot serve `book`"),
        ("effect: write", "effect: write\n    public: true", "a tool that reads can be"),
        ("{flights: legs}", "{flights: arguments.flights}", "`arguments` may have no value here"),
    ],
)
def test_a_mistake_is_named(old, new, mistake):
    with pytest.raises(PlaybookError, match=mistake):
        check_playbook(TRIPS.replace(old, new), "trips")
