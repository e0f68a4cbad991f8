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
from turns.core.reasons.audit import AuditReason
from turns.core.reasons.general import GeneralReason, clauses
from turns.core.reasons.inputs import InputReason
from turns.core.reasons.values import ValueReason
from turns.translation import translate_reason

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
    texts = [text for text in sources.values() if "gettext" in text]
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
    ("reason", "in_chinese"),
    [
        (InputReason.EDIT_CHANGES_NOTHING(), "此修改没有改变任何内容。"),
        (InputReason.STALE_VERSION(now=7, base=5), "对话的当前版本是 7，而非 5。"),
        (
            GeneralReason.ABOUT(subject="amount", why=ValueReason.WRONG_TYPE(kind=ValueReason.TYPE_MONEY())),
            "amount: 这不是有效的金额。",
        ),
        (InputReason.NO_SUCH_PERMISSION(name="number"), "没有名为 number 的授权。"),
        (
            clauses(AuditReason.VERSION(number=2), AuditReason.CASES_FAILED(count=1, total=5)),
            "版本 2; 5 个用例中 1 个未通过",
        ),
        ("HTTP 409: 100% sold out", "HTTP 409: 100% sold out"),
    ],
)
def test_a_reason_is_translated_and_other_text_is_not(reason, in_chinese):
    with translation.override("zh-hans"):
        assert translate_reason(reason) == in_chinese
    with translation.override("en"):
        assert translate_reason(reason) == reason


def test_a_page_escapes_a_reason_and_keeps_its_english_as_the_tooltip():
    page = Template("{% load reasons %}{{ ours|translate_reason }} {{ theirs|translate_reason }}")
    with translation.override("zh-hans"):
        shown = page.render(Context({"ours": InputReason.NO_SUCH_PERMISSION(name='"<b>'), "theirs": "<i>"}))
    in_english, in_chinese = "There is no permission &quot;&lt;b&gt;.", "没有名为 &quot;&lt;b&gt; 的授权。"
    assert shown == f'<span title="{in_english}">{in_chinese}</span> &lt;i&gt;'
