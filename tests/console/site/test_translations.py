import ast
import gettext
import io
import re
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po
from django.template import Context, Template
from django.utils import translation

import console
from turns.stored_texts import BLANK, TEXTS, audit, retell, retell_audit_detail

ROOT = Path(console.__file__).parent.parent
FOLDER = Path(console.__file__).parent / "locale" / "zh_Hans" / "LC_MESSAGES"
PLACEHOLDER_OR_TAG = re.compile(r"%(?:\(\w+\))?[.\d]*[sdf%]|\{\w*\}|</?\w[^>]*>")

MARKS = DEFAULT_KEYWORDS | {
    "gettext_noop": None,
    **{f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext", "npgettext")},
}


@pytest.fixture(scope="module")
def sources():
    packages = ("approvals", "console", "traces", "turns")
    return {path: path.read_text("utf-8") for name in packages for path in (ROOT / name).rglob("*.py")}


@pytest.fixture(scope="module")
def entries():
    with (FOLDER / "django.po").open("rb") as source:
        entries = [entry for entry in read_po(source, abort_invalid=True) if entry.id]
    assert entries
    return entries


def english(entry):
    return entry.id[1] if entry.pluralizable else entry.id


def chinese(entry):
    """Chinese has one plural form."""
    return entry.string[0] if entry.pluralizable else entry.string


def marked_in(python):
    for _, message, _, context in extract("python", io.BytesIO(python.encode()), MARKS):
        yield context, message


def as_python(template):
    """Django keeps a template's indentation, which Python's tokenizer would refuse."""
    return re.sub(r"(?m)^\s+", "", translation.templatize(template.read_text("utf-8")))


def test_the_catalogue_has_every_marked_string(entries, sources):
    texts = [text for text in sources.values() if "django.utils.translation" in text]
    texts += map(as_python, (ROOT / "templates").rglob("*.html"))
    marked = {each for text in texts for each in marked_in(text)}
    assert {(None, "Approves up to"), (None, "The value is empty."), ("version", "Next")} <= marked
    assert marked - {(entry.context, entry.id) for entry in entries} == set(), "Run `make messages`."


def test_no_entry_is_empty_or_fuzzy(entries):
    assert [entry.id for entry in entries if entry.fuzzy or not chinese(entry).strip()] == []


def test_every_placeholder_and_tag_is_kept(entries):
    def marks(text):
        return sorted(PLACEHOLDER_OR_TAG.findall(text))

    assert [entry.id for entry in entries if marks(english(entry)) != marks(chinese(entry))] == []


def test_the_compiled_catalogue_says_what_its_source_says(entries):
    with (FOLDER / "django.mo").open("rb") as binary:
        compiled = gettext.GNUTranslations(binary)

    def served(entry):
        context = f"{entry.context}\x04" if entry.context else ""
        if entry.pluralizable:
            return compiled.ngettext(context + entry.id[0], entry.id[1], 2)
        return compiled.gettext(context + entry.id)

    assert [entry.id for entry in entries if served(entry) != chinese(entry)] == []


def test_a_browser_that_asks_for_chinese_gets_it(signed_in, admin):
    answer = signed_in(admin).get("/users/", headers={"Accept-Language": "zh-CN"})
    assert answer["Content-Language"] == "zh-hans"
    assert "审批额度" in answer.text
    assert "Approves up to" not in answer.text


@pytest.mark.parametrize(
    ("stored", "told"),
    [
        ("The edit changes nothing.", "此修改没有改变任何内容。"),
        ("The conversation is at version 7, not 5.", "对话的当前版本是 7，而非 5。"),
        ("amount: That is not an amount of money.", "amount: 这不是有效的金额。"),
        ("There is no permission number.", "没有名为 number 的授权。"),
        ("This playbook's own reason has no value", "This playbook's own reason has no value"),
        ("HTTP 409: 100% sold out", "HTTP 409: 100% sold out"),
    ],
)
def test_a_stored_text_is_retold_and_other_peoples_words_are_not(stored, told):
    with translation.override("zh-hans"):
        assert retell(stored) == told
    with translation.override("en"):
        assert retell(stored) == stored


def test_each_clause_of_an_audit_detail_is_retold():
    with translation.override("zh-hans"):
        told = retell_audit_detail("version 2; 1 of 5 cases failed; open requests handed over")
    assert told == "版本 2; 5 个用例中 1 个未通过; 未结束的请求转人工"


def test_a_page_keeps_the_stored_words_within_reach_and_as_text():
    page = Template("{% load retelling %}{{ ours|retold }} {{ theirs|retold }}")
    with translation.override("zh-hans"):
        shown = page.render(Context({"ours": 'There is no permission "<b>.', "theirs": "<i>"}))
    stored, told = "There is no permission &quot;&lt;b&gt;.", "没有名为 &quot;&lt;b&gt; 的授权。"
    assert shown == f'<span title="{stored}">{told}</span> &lt;i&gt;'


def test_every_listed_text_is_still_written_somewhere(sources):
    written = "".join(text for path, text in sources.items() if path.parent.name != "stored_texts")
    listed = (*TEXTS, *audit.DETAILS)
    assert [text for text in listed if any(piece not in written for piece in BLANK.split(text)[::2])] == []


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


def test_every_sentence_that_the_core_stores_is_listed(sources):
    core = [
        text for path, text in sources.items() if path.parent.name in ("engine", "grounding", "validation")
    ]
    stored = {sentence for text in core for sentence in sentences_in(ast.parse(text))}
    assert "No fact holds this {}." in stored
    assert stored - {BLANK.sub("{}", text) for text in TEXTS} == set(), "List it in turns/stored_texts."
