import jsonschema
import pytest
from ruamel.yaml import YAML

from console.demo.examples import EXAMPLES, example_source
from tests.core.playbook.tutorial import WORKSHOP, assert_reported, edited, mistakes
from turns.core.playbook.schema import playbook_schema


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        ("slots:", "slot:", "unknown key `slot`. Did you mean `slots`?"),
        ("label: booking number", "lable: booking number", "Did you mean `label`?"),
        ("- collect:", "- colect:", "Did you mean `collect`?"),
        ("require: booking.email", "requires: booking.email", "Did you mean `require`?"),
        ("expires: 4h", "expiry: 4h", "Did you mean `expires`?"),
        ("personal: true", "zzz: true", "unknown key `zzz`"),
        ("[email, booking_id]", "[{one_of: [email]}]", "`one_of` has too few entries"),
        ("[email, booking_id]", "[email, Booking]", "Use lower-case letters"),
        ("- collect: [email, booking_id]", "- do: other", "a routine cannot use another routine"),
        ("- collect: [email, booking_id]", "- call: other", "`call` is not a kind of step"),
        ("- collect: [email, booking_id]", "- collect", "this is not a step"),
        ("      - write: cancel", "        write: cancel", "a dash of its own"),
        ("over £100.", "over £1,000.", "a text with a comma"),
        ("type: email", "type: emial", "Did you mean `email`?"),
        ("format: 1", "format: 2", "Choose from `1`"),
        ("personal: true", "personal: sometimes", "Write `true` or `false`"),
        ("expires: 4h", "expires: soon", "such as 30s"),
        ("Europe/London", "London", "Name a time zone"),
        ("WORK_HAS_STARTED:", "started:", "A reason code is in capitals"),
        ("label: booking number", "label:", "`label` is empty"),
        ("label: booking number", "label: [a, b]", "takes one text, not a list"),
        ("{booking_id: {}}", "[booking_id]", "takes keys with values, not a list"),
        ("effect: read", "http: {method: DELETE}\n    effect: read", "DELETE changes things"),
    ],
)
def test_a_schema_error_is_one_mistake_at_its_line(old, new, saying):
    assert_reported(edited(old, new), new.split("\n")[0], saying)


def test_a_missing_key_is_reported_where_it_belongs():
    assert_reported(edited("    label: booking number\n", ""), "  booking_id:", "`label` is missing")


def test_a_file_that_is_not_a_mapping_is_named_as_such():
    assert_reported("- one\n- two", "- one", "a playbook takes keys with values")


def test_a_misspelt_key_does_not_hide_the_mistakes_under_it():
    source = edited("routines:", "routine:", "read: get_booking", "read: get_bookin", "", "name: again")
    assert [str(mistake) for mistake in mistakes(source)] == [
        "workshop.yaml:33: unknown key `routine`. Did you mean `routines`?",
        "workshop.yaml:36: unknown tool `get_bookin`. Did you mean `get_booking`?",
        "workshop.yaml:74: `name` is given twice, first on line 2. Remove or rename one of them.",
    ]


def test_the_number_of_mistakes_is_limited():
    assert len(mistakes(WORKSHOP + "".join(f"k{number}: 1\n" for number in range(500)))) == 100


def schema_errors(source):
    schema = playbook_schema()
    jsonschema.Draft202012Validator.check_schema(schema)
    return list(jsonschema.Draft202012Validator(schema).iter_errors(YAML(typ="safe", pure=True).load(source)))


@pytest.mark.parametrize("source", [WORKSHOP, *map(example_source, EXAMPLES)], ids=["workshop", *EXAMPLES])
def test_the_schema_accepts_playbooks_as_they_are_written(source):
    assert schema_errors(source) == []


@pytest.mark.parametrize("change", [("label:", "lable:"), ("4h", "soon"), ("  email:", "  Email:")])
def test_the_schema_refuses_what_the_loader_refuses(change):
    assert schema_errors(edited(*change))
