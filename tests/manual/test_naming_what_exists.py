"""The manual names only what exists, and leaves out no command, flag, target or setting."""

import re
from argparse import _SubParsersAction
from functools import cache

from django.core.management import BaseCommand, get_commands, load_command_class

from console.site.cli import USAGE
from tests.manual.pages import PAGES, ROOT, code, prose

PACKAGES = ("approvals", "console", "traces", "turns")
OWN_COMMANDS = {name for name, app in get_commands().items() if app in PACKAGES}
CODE = [text for page in PAGES for text in code(page)]
FLAG = r"(?<![\w-])--[a-z][a-z-]*"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
        path = ((ROOT / page).parent / target).resolve() if target else ROOT / page
        yield path.relative_to(ROOT).as_posix(), anchor


def words_of(parser):
    """Its flags and subcommands, and theirs."""
    for action in parser._actions:
        yield from action.option_strings
        if isinstance(action, _SubParsersAction):
            for name, subparser in action.choices.items():
                yield from (name, *words_of(subparser))


@cache
def accepted(command):
    return set(words_of(load_command_class(get_commands()[command], command).create_parser("", command)))


def uses():
    """Each command that the manual shows, with what follows it. Its table of them leaves `warrant` out."""
    rows = re.findall(r"^\| `([a-z_]+(?: [^`]*)?)` \|", prose("docs/reference/settings.md"), re.MULTILINE)
    for text in (*CODE, *(f"warrant {row}" for row in rows if not row.startswith("make "))):
        yield from re.findall(r"(?<![\w/-])warrant ([a-z_]+)([^#)]*)", text)


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        (page, target, anchor)
        for page in PAGES
        for target, anchor in links(page)
        if not (ROOT / target).exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {target for target, _ in links("README.md")} == {"README.md"}


def test_every_path_exists():
    folders = "|".join([*PACKAGES, "bench", "deploy", "tests", r"\.ci"])
    paths = {text for text in CODE if re.fullmatch(rf"(?:{folders})/[\w./-]+", text)}
    assert paths
    assert {path for path in paths if not (ROOT / path).exists()} == set()


def test_commands_and_their_flags_are_as_documented():
    shown = {}
    for command, rest in uses():
        shown.setdefault(command, set()).update(re.findall(FLAG, rest))
        if command in ("playbook", "tool", "writes"):
            shown[command].update(rest.split()[:1])
    assert set(shown) - set(get_commands()) == set()
    assert {(name, word) for name, words in shown.items() for word in words - accepted(name)} == set()

    assert set(re.findall(r"^  (\w+)", USAGE, re.MULTILINE)) == OWN_COMMANDS
    assert OWN_COMMANDS - set(shown) == set()
    standard = set(words_of(BaseCommand().create_parser("", "")))
    for name in OWN_COMMANDS - {"migrate"}:  # its flags are Django's
        pages = [page for page in PAGES if any(re.search(rf"\b{name}\b", text) for text in code(page))]
        mentioned = set(re.findall(r"[\w-]+", " ".join(text for page in pages for text in code(page))))
        assert accepted(name) - standard - mentioned == set(), name


def test_make_targets_are_as_documented():
    targets = set(re.findall(r"^([a-z]+):", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE))
    modules = [
        path for path in ROOT.glob("bench/*.py") if '__name__ == "__main__"' in path.read_text("utf-8")
    ]
    benchmarks = [*modules, *(path.parent for path in ROOT.glob("bench/*/__main__.py"))]
    targets |= {f"bench-{path.stem.replace('_', '-')}" for path in benchmarks}
    shown = {target for text in CODE for target in re.findall(r"(?:^|=\S+ |&& )make ([\w-]+)", text)}
    assert shown - {"bench-NAME"} == targets


def test_settings_are_as_documented():
    paths = [path for name in PACKAGES for path in ROOT.glob(f"{name}/**/*.py")]
    source = "".join(path.read_text("utf-8") for path in paths)
    name = r"(WARRANT_(?!CONNECTION_)[A-Z_]+)"
    assert set(re.findall(name, " ".join(CODE))) == set(re.findall(rf'"{name}"', source))

    connections = (ROOT / "turns/adapters/tools/connections.py").read_text("utf-8")
    suffixes = set(re.findall(r'"([A-Z][A-Z_]+)"', connections))
    assert "URL" in suffixes
    tools = " ".join(code("docs/reference/tools.md"))
    assert {suffix for suffix in suffixes if not re.search(rf"(?:\b|_){suffix}\b", tools)} == set()
    for setting in re.findall(r"WARRANT_CONNECTION_[A-Z][A-Z_]*", " ".join(CODE)):
        assert setting.endswith(tuple(suffixes)), setting
