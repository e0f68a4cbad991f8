"""The terms by which articles are searched: English stems, and Chinese characters alone and in pairs."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from turns.core.values.stems import STOP_WORDS, stem
from turns.core.values.text import HAN, fold

_QUESTION_WORDS = """
what whats when where why how who which much many if or but so get got about from as just also still like need
want know tell some anything they them their he she his her now then than too very really even out up into
hi hello hey thanks ok okay
"""
_STOP_WORDS = STOP_WORDS | frozenset(_QUESTION_WORDS.split())
_HAN_STOP_WORDS = re.compile(
    "[我你您]们|[你您]好|请问|一下|知道|为?什么|怎么[办样]?|如何|多少|哪[里些个儿]|可不可以|能不能|可以|是否|需要|支持"
    "|[我你您的了吗呢吧啊呀请个是有想要能会在和或都就还这那么把给得]"
)
_KIND_OF_ARTICLE = re.compile(r"(?:说明|规则|规定|政策|须知|指南|介绍|流程|标准|方法|常见问题)\W*$")
_WORD = re.compile(rf"(?P<han>[{HAN}]+)|[^\W_{HAN}]+")
_INSIDE_A_WORD = re.compile(r"'|(?<=[0-9]),(?=[0-9])")

stem_of = lru_cache(maxsize=100_000)(stem)


def words_of(text: str) -> list[str]:
    """In order, without stop words. A run of Chinese gives its characters, then its pairs."""
    words: list[str] = []
    for match in _WORD.finditer(_INSIDE_A_WORD.sub("", fold(text))):
        if match["han"]:
            for run in _HAN_STOP_WORDS.split(match[0]):
                words += [*run, *map("".join, pairwise(run))]
        elif match[0] not in _STOP_WORDS:
            words.append(match[0])
    return words


def terms_of(text: str) -> list[str]:
    return [stem_of(word) if word.isascii() else word for word in words_of(text)]


def subject_of(title: str) -> set[str]:
    """The terms of a Chinese title's last word, which is its subject: "烤面包机保修" is about 保修."""
    last = terms_of(_KIND_OF_ARTICLE.sub("", title))[-1:]
    return {*last, *(character for term in last if is_han_pair(term) for character in term)}


def pairs_of(terms: Iterable[str]) -> Iterable[str]:
    return map(" ".join, pairwise(terms))


def is_han_pair(term: str) -> bool:
    return len(term) == 2 and term[0] >= "\u3400"
