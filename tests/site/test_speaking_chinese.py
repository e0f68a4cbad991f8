import gettext
import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

import console

FOLDER = Path(console.__file__).parent / "locale" / "zh_Hans" / "LC_MESSAGES"
PLACEHOLDER_OR_TAG = re.compile(r"%(?:\(\w+\))?[.\d]*[sdf%]|\{\w*\}|</?\w[^>]*>")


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
