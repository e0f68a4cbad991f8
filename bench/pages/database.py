"""The steps that need Django on one database. Call each in a process of its own."""

from bench.scratch_site import scratch_site

ERASURE = "Erase a customer"


def seed(url: str) -> None:
    with scratch_site(url):
        # These import models, which need Django set up.
        from bench.pages.seed import seed_conversations

        seed_conversations()


def fill(url: str, turns: int) -> None:
    with scratch_site(url):
        from bench.pages.copies import multiply

        multiply(turns)


def prepare_pages(url: str) -> dict[str, tuple[str, str]]:
    with scratch_site(url):
        from bench.pages.seed import fill_the_queue
        from bench.pages.urls import pages

        fill_the_queue()
        return pages()
