"""Crawl the console's links, visiting one page of each kind."""

import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import Page

_ROOT = Path(__file__).parents[2]
_NOT_A_PAGE = re.compile(
    r"^$|(export|download|updates|progress|next)/$|\.(csv|json)$|^(api/|metrics$|sign-in/oidc/)"
)
_LINKS = "[...document.links].filter(a => a.origin === location.origin).map(a => a.href.split('#')[0])"

# A test checks these tables against the URL configuration, so a new page cannot be left out.
PAGES = {
    route
    for table in _ROOT.glob("tests/**/routes.py")
    for route, methods in import_module(
        ".".join(table.relative_to(_ROOT).with_suffix("").parts)
    ).ROUTES.items()
    if "get" in methods and not _NOT_A_PAGE.search(route)
}


def kind_of(url: str) -> str | None:
    """A page's route and its tab, such as `approvals/?decided`. None for what is not a page."""
    parts = urlsplit(url)
    fitting = [route for route in PAGES if re.fullmatch(route.replace("*", "[^/]+"), parts.path[1:])]
    if not fitting or _NOT_A_PAGE.search(parts.path):
        return None
    tabs = parse_qs(parts.query).get("show", [])
    return "?".join([min(fitting, key=lambda route: route.count("*")), *tabs])


def press(page: Page, button: str) -> None:
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


def sign_in(page: Page, url: str, user: str, password: str) -> None:
    page.context.clear_cookies()
    page.goto(f"{url}sign-in/")
    page.locator("[name=username]").fill(user)
    with page.expect_navigation():
        page.locator("[name=password]").fill(password)
        page.keyboard.press("Enter")


def crawl(page: Page, starts: list[str], seen: set[str]) -> Iterator[str]:
    """Open each start URL, then each kind of page not in `seen`. Yields the kind while it is open."""
    waiting = list(starts)
    for place, url in enumerate(waiting):
        kind = kind_of(url)
        if not kind or (kind in seen and place >= len(starts)):
            continue
        answer = page.goto(url)
        if not answer or not answer.ok:
            raise RuntimeError(f"A link leads to {url}, which answers {answer and answer.status}.")
        seen.add(kind)
        waiting += page.evaluate(_LINKS)
        yield kind
