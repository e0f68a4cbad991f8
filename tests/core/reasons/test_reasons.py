import ast
import copy
import json
import re
from pathlib import Path

import pytest
from pydantic import ValidationError

import turns
from turns.core.contracts.base import Record
from turns.core.reasons.field import CATALOGUES, WITH_CODES, ReasonText
from turns.core.reasons.general import GeneralReason
from turns.core.reasons.inputs import InputReason
from turns.core.reasons.reason import Catalogue
from turns.core.reasons.values import ValueReason
from turns.privacy.record_mask import RecordMask
from turns.privacy.text_mask import TextMask
from turns.privacy.vocabulary import common_vocabulary

ROOT = Path(turns.__file__).parent.parent
NESTED = GeneralReason.ABOUT(subject="note", why=ValueReason.TOO_LONG(limit=200))


class Holder(Record):
    why: ReasonText


def test_a_reason_is_shown_as_english_and_stored_as_a_code():
    assert Holder(why=NESTED).model_dump() == {"why": "note: A value can have at most 200 characters."}
    stored = Holder(why=NESTED).model_dump_json(context=WITH_CODES)
    inner = {"code": "value.too_long", "params": {"limit": "200"}}
    assert json.loads(stored) == {
        "why": {"code": "general.about", "params": {"subject": "note", "why": inner}}
    }
    assert Holder.model_validate_json(stored).why.params["why"].template is ValueReason.TOO_LONG


def test_a_reason_keeps_its_code_through_an_exception_and_a_copy():
    assert str(ValueError(NESTED)) is NESTED
    assert copy.deepcopy(NESTED).params["why"].code == "value.too_long"


@pytest.mark.parametrize(
    ("stored", "error"),
    [
        ({"code": "value.unheard_of", "params": {}}, "no reason has the code value.unheard_of"),
        ({"code": "value.too_long", "params": {}}, "lacks the parameter 'limit'"),
        (7, "a text, or a code with parameters"),
    ],
)
def test_a_stored_reason_that_does_not_fit_the_catalogue_is_refused(stored, error):
    with pytest.raises(ValidationError, match=error):
        Holder(why=stored)


@pytest.mark.parametrize("typed", ["Ada Park", "ada@example.com", "5550123456", "5550123"])
def test_a_parameter_is_masked_whatever_its_name(typed):
    why = GeneralReason.ABOUT(subject="slot", why=InputReason.NO_SUCH_SLOT(slot=typed, slots="zip"))
    masked = RecordMask(TextMask(common_vocabulary(), ["Ada Park", "input"])).mask(
        Holder(why=why).model_dump_json(context=WITH_CODES)
    )
    assert Holder.model_validate_json(masked).why == why.replace(typed, "•" * len(typed))


def test_every_catalogue_is_listed_and_no_two_reasons_share_a_template():
    assert set(Catalogue.__subclasses__()) == set(CATALOGUES)
    assert len({catalogue.area for catalogue in CATALOGUES}) == len(CATALOGUES)
    assert [
        name for each in CATALOGUES for name, member in each.__members__.items() if member.name != name
    ] == []


def test_every_call_gives_exactly_the_parameters_of_its_template():
    catalogues = {catalogue.__name__: catalogue for catalogue in CATALOGUES}
    calls = []
    for path in (
        path for name in ("approvals", "console", "traces", "turns") for path in (ROOT / name).rglob("*.py")
    ):
        source = path.read_text("utf-8")
        for node in ast.walk(ast.parse(source)) if "Reason." in source else ():
            match node:
                case ast.Call(ast.Attribute(ast.Name(name), member), _, keywords) if name in catalogues:
                    wanted = set(re.findall(r"%\((\w+)\)s", catalogues[name][member].value))
                    calls.append((f"{path}:{node.lineno}", {each.arg for each in keywords} == wanted))
    assert len(calls) > 200
    assert [place for place, is_right in calls if not is_right] == []


def sentences_in(node):
    """Each literal that is a whole sentence and no docstring, with {} for its blanks."""
    match node:
        case ast.Expr(value=ast.Constant()):
            return
        case ast.JoinedStr(values=pieces):
            text = "".join(piece.value if isinstance(piece, ast.Constant) else "{}" for piece in pieces)
        case ast.Constant(value=str(text)):
            pass
        case _:
            text = ""
            for child in ast.iter_child_nodes(node):
                yield from sentences_in(child)
    if re.fullmatch(r"[A-Z{].* .*\.", text):
        yield text


def test_the_code_that_decides_and_checks_words_no_reason_itself():
    assert list(sentences_in(ast.parse('refuse(f"There is no {name}.")'))) == ["There is no {}."]
    paths = (
        path
        for name in ("engine", "grounding", "validation")
        for path in (ROOT / "turns/core" / name).rglob("*.py")
    )
    sentences = {each for path in paths for each in sentences_in(ast.parse(path.read_text("utf-8")))}
    assert sentences == set(), "Add it to a catalogue in turns/core/reasons."
