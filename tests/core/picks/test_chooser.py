"""Which options a customer's words pick. `?` stands before what is left to ask about, `!` for an unknown."""

import pytest

from turns.core.contracts.menus import Menu, Option
from turns.core.picks.multiple_chooser import MultipleChooser
from turns.core.picks.per_entry import choose_for_each
from turns.core.picks.records import noun_of
from turns.core.picks.single_chooser import SingleChooser
from turns.core.playbook.slots import Slot


def menu(*labels, entry=None):
    options = tuple(
        Option(id=f"70{n}", label=label.lstrip("-"), on_offer=label[0] != "-")
        for n, label in enumerate(labels, 1)
    )
    listed = tuple(n for n, option in enumerate(options) if option.on_offer)
    return Menu(options=options, listed=listed, entry=entry and Option(id="701", label=entry))


def told(choice):
    picked, unsettled = ("".join(str(n + 1) for n in each) for each in (choice.picked, choice.unsettled))
    return picked + ("?" + unsettled if unsettled else "") + "!" * choice.unknown


BASKET = menu(
    "Desk Lamp (color: white, $45.00)",
    "Desk Lamp (color: blue, $49.50)",
    "Tea Kettle (color: blue, $30.00)",
    "Yoga Mat (color: pink, $20.00)",
    "Yoga Mat (color: pink, $20.00)",
)
BOOTS = menu(
    "lace color: black, size: 8, sole color: red, waterproof: yes, $90.00",
    "lace color: red, size: 8, sole color: black, waterproof: no, $80.00",
    "lace color: red, size: 2, sole color: red, waterproof: yes, $1,070.00",
    "-lace color: green, size: 9, sole color: red, waterproof: no, $60.00",
)
BASKET_ZH = menu("台灯（颜色：白色，¥45.00）", "台灯（颜色：蓝色，¥49.50）", "电热水壶（颜色：蓝色，¥30.00）")


def rows(options, table):
    return [(options, *map(str.strip, line.rsplit("->", 1))) for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    rows(
        BASKET,
        """
        the kettle -> 3
        the ketttle -> 3
        703 -> 3
        the blue one -> ?23
        the blue lamp and the kettle -> 23
        the lamp, the white one -> 1
        the lamp and the kettle -> 3?12
        the second lamp -> 2
        the cheaper lamp -> 1
        both lamps -> 12
        the mats -> 45
        the mat -> ?45
        one of the mats -> 4
        both -> ?12345
        all of them -> 12345
        everything but the mats and the kettle -> 12
        not all of them ->
        I don't want all of them ->
        dont return everything ->
        the whole order -> 12345
        that's all ->
        1, 3 and 5 -> 135
        the first two -> 12
        the first and the last -> 15
        1 and 9 -> 1!
        the kettle and the skateboard -> 3!
        the pink kettle -> ?3!
        the copper kettle -> ?3
        the kettle or the white lamp -> 3?12345
        the kettle, I'm keeping the white lamp -> 3
        the kettle. The white lamp is fine -> 3
        the kettle for a white one -> 3
        give me a second ->
        the kettle, it's the second time this happens -> 3
        all except the second -> 1345
        everything but the first and the last -> 234
        all but 2 -> ?12345
        everything but the skateboard -> ?12345
        everything except one mat -> 1234
        not the first -> ?12345
        all the clothes -> ?12345
        all the items -> 12345
        1-3 -> 123
        1 to 3 and 5 -> 1235
        the kettle, no wait, the white lamp -> ?13
        1, no 2 -> ?12
        two mats and the kettle -> 453
        I ordered 2 mats but only want one -> ?45
        the kettle is great but the white lamp is broken -> 1
        all of them, not the second -> 12345?12345
        three mats -> ?45
        two kettles -> ?3
        the two cheapest -> ?12345
        """,
    )
    + rows(
        BASKET_ZH,
        """
        水壶 -> 3
        蓝色的台灯和水壶 -> 23
        蓝色的那个 -> ?23
        第二个 -> 2
        两个台灯都要 -> 12
        全部 -> 123
        除了水壶，其他都要 -> 12
        紫色的水壶 -> ?3
        """,
    ),
)
def test_words_pick_several(options, text, expected):
    assert told(MultipleChooser(options, asked=True).choose(text)) == expected


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    rows(
        BOOTS,
        """
        black laces -> 1
        sole colour black -> 2
        black -> ?12
        size 8, not waterproof -> 2
        red laces with a red sole -> 3
        not the waterproof ones -> 2
        size 2 -> 3
        number 2 -> 2
        2 -> ?23
        the $1,070 pair -> ?3
        the cheapest -> 2
        a cheaper one ->
        green -> 4
        purple size 2 -> ?3
        black laces, size 2 -> ?13!
        the first or the second -> ?12
        not the first ->
        anything but the first ->
        red laces, not the first -> ?23
        red laces, but not the cheapest -> ?23
        the second cheapest ->
        black laces size 15 -> ?1
        yes ->
        """,
    )
    + rows(BASKET_ZH, "白的 -> 1\n最便宜的 -> 3\n最后一个 -> 3\n不要蓝色的 -> 1"),
)
def test_words_pick_one(options, text, expected):
    assert told(SingleChooser(options, asked=True).choose(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("also the kettle", "13"),
        ("just the kettle", "3"),
        ("the second", ""),
        ("the pink ones", ""),
        ("2", ""),
    ],
)
def test_unasked_only_a_name_changes_a_list(text, expected):
    assert told(MultipleChooser(BASKET, asked=False).choose(text, current=[0])) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("make the kettle larger", ""), ("only the kettle", "3"), ("not the kettle, the blue lamp", "12")],
)
def test_a_remark_on_one_entry_drops_no_other(text, expected):
    assert told(MultipleChooser(BASKET, asked=False).choose(text, current=[0, 2])) == expected


@pytest.mark.parametrize(
    ("text", "asked", "expected"),
    [
        ("blue", 0, {0: "2"}),
        ("large", 0, {0: "?34"}),
        ("a bigger blue one", 0, {0: "3"}),
        ("black, and keep the same size", 0, {0: "?4!"}),
        ("green if you have it, otherwise black", 0, {0: "4"}),
        ("black. If that isn't in stock, I'll take blue", 0, {0: "4"}),
        ("large and not black", 0, {0: "3"}),
        ("the same but blue", 0, {0: "2"}),
        ("a large blue lamp and the kettle in black", 0, {0: "3", 1: "2"}),
        ("both in black", 0, {0: "4", 1: "2"}),
        ("exchange the white lamp and the kettle", None, {}),
        ("exchange the white lamp for a black one", None, {0: "4"}),
        ("make it black", None, {0: "?1234", 1: "?12"}),
    ],
)
def test_words_pick_for_each_entry(text, asked, expected):
    lamps = ("color: white, size: S", "color: blue, size: S", "color: blue, size: L", "color: black, size: L")
    menus = (
        menu(*lamps, entry="Desk Lamp (color: white, size: S)"),
        menu("color: silver", "color: black", entry="Kettle (color: silver)"),
    )
    assert {entry: told(choice) for entry, choice in choose_for_each(text, menus, asked).items()} == expected


def test_a_correction_keeps_the_rest_of_what_was_picked():
    lamps = (
        "color: white, size: S",
        "color: blue, size: L",
        "color: black, size: S",
        "color: black, size: L",
    )
    options = menu(*lamps, entry="Desk Lamp (color: white, size: S)")
    choices = choose_for_each("black instead", [options], None, held=[options.options[1]])
    assert told(choices[0]) == "4"


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        ("support ticket number", "the whole ticket", "12345"),
        ("claim reference number", "the entire claim", "12345"),
        ("claim number", "the whole ticket", ""),
    ],
)
def test_the_playbook_names_the_record_that_holds_the_options(label, text, expected):
    noun = noun_of(Slot.model_construct(type="id", label=label))
    assert told(MultipleChooser(BASKET, asked=True, record_nouns=(noun,)).choose(text)) == expected
