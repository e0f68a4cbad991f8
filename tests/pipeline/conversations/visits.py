"""Conversations in memory, in English and in Chinese."""

from functools import cache
from pathlib import Path

from tests.console.demo.retail.visits import ADA, Visit
from turns.core.playbook.loader import parse_playbook

CHINESE_SHOP = Path(__file__).with_name("shop_zh.yaml").read_text("utf-8")


@cache
def _chinese_shop():
    return parse_playbook(CHINESE_SHOP)


def visit_after(first, *more):
    visit = Visit() if first.isascii() else Visit(playbook=_chinese_shop())
    visit.reply = visit.say(f"{ADA} {first}" if first.isascii() else first, *more)
    return visit


def open_tasks(visit):
    return sorted(request.task for request in visit.rehearsal.state.requests)
