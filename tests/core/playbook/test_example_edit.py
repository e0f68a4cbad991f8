import pytest

from turns.core.playbook.document import read_document
from turns.core.playbook.example_edit import UneditableError, with_example

HEAD = "# 店 😀\ntasks:\n  refund:   # money\n    label: refund\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("    examples: [a,  'b'] # two\n", "    examples: [a,  'b', pay up] # two\n"),
        ("    examples: [\n      a,\n    ]\n", "    examples: [\n      a, pay up,\n    ]\n"),
        ("    examples: []\n", "    examples: [pay up]\n"),
        ("    examples: a, b  # one\n", '    examples: ["a, b", pay up]  # one\n'),
        (
            "    examples:\n    - a  # one\n\n    # end\n",
            "    examples:\n    - a  # one\n    - pay up\n\n    # end\n",
        ),
        ("    examples:\n      -   a", "    examples:\n      -   a\n      -   pay up"),
        (
            "    examples:\n      - >-\n        a\n\nx: 1\n",
            "    examples:\n      - >-\n        a\n      - pay up\n\nx: 1\n",
        ),
    ],
)
def test_comments_and_layout_stay(before, after):
    assert with_example(HEAD + before, "tasks", "refund", "pay up") == HEAD + after


@pytest.mark.parametrize("text", ['say "no": #1, [now]', "null", "- a", "*a", "{x}", "a\\b", "退款，快点"])
@pytest.mark.parametrize("examples", ["[a]", "\n      - a"])
def test_any_text_stays_one_example(text, examples):
    edited = with_example(f"{HEAD}    examples: {examples}\n", "tasks", "refund", text)
    assert read_document(edited, "").content["tasks"]["refund"]["examples"] == ["a", text]


def test_a_file_saved_on_windows_can_be_edited():
    source = f"{HEAD}    examples:\n      - a\n"
    assert (
        with_example("\ufeff" + source.replace("\n", "\r\n"), "tasks", "refund", "b")
        == source + "      - b\n"
    )


@pytest.mark.parametrize("name", ["refund", "other"])
def test_examples_that_another_task_shares_are_refused(name):
    source = f"{HEAD}    examples: &both [a]\n  other:\n    examples: *both\n"
    with pytest.raises(UneditableError):
        with_example(source, "tasks", name, "b")
