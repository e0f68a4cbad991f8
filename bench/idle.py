"""The embedded server's start-up time, and its memory when idle after use."""

import argparse
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import httpx2

from bench.deployment import EXAMPLES, Deployment
from bench.measurements import cpu_seconds, print_table, print_verdict, process_tree

MAX_BYTES = 350e6
MAX_SECONDS = 3
STARTS = 3
IDLE_SECONDS = 5
READER = "lee"


def start(site: Deployment) -> tuple[str, float]:
    """The server's URL, and the seconds from launching it to having a whole page from it."""
    started = time.perf_counter()
    url = site.serve()
    httpx2.get(f"{url}sign-in/", timeout=60, trust_env=False).raise_for_status()
    return url, time.perf_counter() - started


def use(site: Deployment, url: str) -> None:
    """Exercise the server, so that anything loaded on first use is counted."""
    channel = site.client(url=url)
    channel.say(channel.start("retail"), "Hi", "I'd like $40 back on order W1000001", "Do you take PayPal?")
    channel.say(channel.start("leads"), "你好，我们想采购一批实验室设备", "单位在杭州", "138 0013 8000")
    with site.signed_in(READER, url) as browser:
        for page in ("conversations/", "turns/?q=order", "approvals/", "overview/"):
            browser.get(page).raise_for_status()


def memory_of(pids: list[int]) -> int:
    """Pages that the supervisor and its child share count once. Program files count in full."""
    anonymous, files = 0, 0
    for pid in pids:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()[1:]
        size = {name: int(kibibytes) * 1024 for name, kibibytes, _ in map(str.split, lines)}
        anonymous += size["Pss_Anon:"]
        files = max(files, size["Rss:"] - size["Anonymous:"])
    return anonymous + files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used")
    parser.parse_args()
    with (
        tempfile.TemporaryDirectory(prefix="warrant-") as folder,
        closing(Deployment(Path(folder), {})) as site,
    ):
        site.prepare(EXAMPLES, {READER: "supervisor"})
        starts = []
        for _ in range(STARTS):
            for process in site.servers.values():
                process.terminate()
                process.wait()
            url, seconds = start(site)
            pids = process_tree(site.servers[url].pid)
            starts.append((seconds, sum(cpu_seconds(pids).values())))
        fresh = memory_of(pids)
        use(site, url)
        before = sum(cpu_seconds(pids).values())
        time.sleep(IDLE_SECONDS)
        share, used = (sum(cpu_seconds(pids).values()) - before) / IDLE_SECONDS, memory_of(pids)
    seconds, cpu = map(median, zip(*starts, strict=True))
    print_table(
        ("First page, s", "CPU to get there, s", "Memory then, MB", "Idle after use, MB", "Idle CPU"),
        [(f"{seconds:.1f}", f"{cpu:.1f}", f"{fresh / 1e6:.0f}", f"{used / 1e6:.0f}", f"{share:.1%}")],
    )
    return print_verdict(
        f"{used / 1e6:.0f} MB idle (target {MAX_BYTES / 1e6:.0f}), "
        f"serving in {seconds:.1f} s ({MAX_SECONDS})",
        used <= MAX_BYTES and seconds <= MAX_SECONDS,
    )


if __name__ == "__main__":
    sys.exit(main())
