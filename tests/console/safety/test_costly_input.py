"""Without its guard each of these would run for hours, so none needs a clock."""

import pytest

from tests.console.playbooks.pages import url
from tests.traces.cases.sample import PLAYBOOK, changed
from traces.cases.loader import CaseError, parse_case
from traces.models import KeptCase
from turns.core.lint import check_playbook
from turns.core.playbook.errors import PlaybookError

pytestmark = pytest.mark.any_database

LEVELS = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
COSTLY = pytest.mark.parametrize(
    ("source", "cause"),
    [
        pytest.param("\n".join(["a0: &a0 [x]", *LEVELS]), "aliases", id="aliases"),
        pytest.param("steps: &loop [*loop]", "no finished anchor", id="loop"),
        pytest.param("steps: " + "[" * 5000, "more than 20 levels", id="brackets"),
        pytest.param("steps:\n" + "- " * 5000, "more than 20 levels", id="dashes"),
    ],
)


def with_pattern(pattern):
    slot = f"  code: {{type: id, label: code, pattern: '{pattern}', ask: Which code?}}\ntools:"
    return changed(PLAYBOOK, ("tools:", slot), ("[email, amount]", "[code, email, amount]"))


@COSTLY
def test_a_case_is_refused(source, cause):
    with pytest.raises(CaseError, match=cause):
        parse_case(source)


@COSTLY
def test_both_editors_say_why(world, engineer, signed_in, source, cause):
    world.load(PLAYBOOK)
    client, case = signed_in(engineer), KeptCase.objects.create(playbook="gym", name="old", source="")
    assert cause in client.post(f"/cases/{case.id}/", {"source": source, "action": "keep"}).text
    assert cause in client.post(url("mistakes", name="gym"), {"source": source}).text


def test_a_pattern_that_unfolds_to_a_billion_states_is_refused():
    with pytest.raises(PlaybookError, match="not valid RE2"):
        check_playbook(with_pattern("((a{1000}){1000}){1000}"), "gym.yaml")


def test_loops_may_follow_each_other_but_not_nest_without_end():
    def requiring(condition):
        source = changed(PLAYBOOK, ("member.active && member.visits > 2", f'"{condition}"'))
        return check_playbook(source, "gym.yaml")

    assert requiring("member.a.map(x, x).map(x, x).all(x, x.all(y, y.all(z, z)))")
    with pytest.raises(PlaybookError, match="more than 3 loops"):
        requiring("member.a.all(w, w.all((x), x.all(y, y.all(z, z))))")


def test_a_pattern_that_would_backtrack_reads_a_long_message(world):
    world.load(with_pattern("(a+)+b"))
    chat = world.chat("gym")
    assert "Which code?" in chat.say("I want a credit", "a" * 3999)
    assert "Which e-mail address?" in chat.say("aaab")
