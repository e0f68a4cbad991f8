"""Every page of the console under axe-core, light and dark, and its width on a phone."""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from playwright.sync_api import Page, ViewportSize, sync_playwright

from bench.accessibility.crawler import PAGES, crawl, sign_in
from bench.accessibility.fixtures import (
    MODEL_ANSWERS,
    add_demo_data,
    show_required_step,
    show_upload_progress,
)
from bench.deployment import Client, Deployment
from bench.measurements import print_table, print_verdict
from bench.scripted_model import scripted_model

WIDE, NARROW = ViewportSize(width=1280, height=720), ViewportSize(width=375, height=800)
SEVERE = ("serious", "critical")
_AXE = """axe.run({resultTypes: ["violations"]}).then(({violations}) => violations.map(
    ({impact, id, nodes}) => [impact, id, `${nodes.length} × ${nodes[0].target}`]))"""


def findings(page: Page, axe: str) -> Iterator[list[str]]:
    """Yield the impact, rule, location and view of each violation."""
    page.evaluate(axe)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        yield from ([*found, scheme] for found in page.evaluate(_AXE))
    page.set_viewport_size(NARROW)
    yield from ([*found, "narrow"] for found in page.evaluate(_AXE))
    if (excess := page.evaluate("document.documentElement.scrollWidth - innerWidth")) > 0:
        yield ["serious", "wider than the screen", f"by {excess} px", "narrow"]
    page.set_viewport_size(WIDE)


def every_page(page: Page, running: ExitStack) -> Iterator[str]:
    """Starts a demo, and yields each kind of page while `page` shows it."""
    model = running.enter_context(scripted_model(MODEL_ANSWERS))  # it also receives the webhooks
    folder = Path(running.enter_context(tempfile.TemporaryDirectory(prefix="warrant-")))
    site = running.enter_context(closing(Deployment(folder, model.environment)))
    demo = site.start("demo", "--port", "0")
    url = site.wait_until_ready(demo).split()[-1]
    sign_ins = json.loads((folder / "home" / "demo" / "sign-ins.json").read_bytes())
    api = running.enter_context(closing(Client(url, sign_ins["channel_key"])))

    seen: set[str] = set()
    yield from crawl(page, [f"{url}sign-in/"], seen)
    fullest = add_demo_data(page, url, sign_ins["password"], api, model.url)
    yield from crawl(page, fullest, seen)
    sign_in(page, url, "admin", sign_ins["password"])
    yield from crawl(page, [page.url], seen)
    show_required_step(page, url)
    yield "sign-in/step/"
    show_upload_progress(page, url, sign_ins["password"])
    yield "articles/*/?loading"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds axe.min.js")
    script = parser.parse_args().data / "axe.min.js"
    if not script.is_file():
        parser.error(f"{script} is missing. `npm install axe-core` puts it in node_modules/axe-core.")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        parser.error("Chromium is not on PATH.")
    axe = script.read_text(encoding="utf-8")
    rows, reached = [], set()
    with sync_playwright() as playwright, ExitStack() as running:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking", "--disable-component-update"]
        )
        page = browser.new_page(locale="en", viewport=WIDE, bypass_csp=True)
        for kind in every_page(page, running):
            reached.add(kind.partition("?")[0])
            rows += [[kind, *found] for found in findings(page, axe)]
    if rows:
        print_table(("Page", "Impact", "Rule", "Where", "View"), rows)
    for route in sorted(PAGES - reached):
        print(f"No link led to {route}")
    severe = sum(impact in SEVERE for _, impact, *_ in rows)
    return print_verdict(
        f"{severe} serious or critical findings on {len(reached)} of {len(PAGES)} pages",
        not severe and reached == PAGES,
    )


if __name__ == "__main__":
    sys.exit(main())
