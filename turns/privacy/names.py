"""Finds where a person's name may stand, even if it is made of common words in lower case."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files

from turns.core.values.text import HAN, find_phrase, fold
from turns.privacy.vocabulary import neighbours

# Never taken for part of a name.
_GRAMMAR = """
a an the my our your his her their its this that these those some any all both each every no not many much
more i i'd i'll i'm i've me we us you he him she it it's they them who what which when where why how there
here else am is are was were be been being do does did don't have has had can could would should about after
as at before by for from in into of off on out over to up with without and or but if because than so very
too also just only still really already now then again today soon never please thanks ok okay see numbers
yes yeah sure hi hello sorry thank that's im myself someone somebody nobody anyone 好的 可以 谢谢 你好 您好
"""
GRAMMAR_WORDS = frozenset(_GRAMMAR.split())
_ORDINARY_GIVEN_NAME = re.compile(
    r"\b(?:(?:i|we|he|she|it|they|when|how) (?:will|may)|(?:how|too|so|very) long)\b"
    r"|\b(?:will|may)(?= (?:i|we|you|it|they|be|not|have|my|the|this|that|there)\b)"
)
_INTRODUCTION = re.compile(
    r"\b(?:this is|i am|i'?m|call me|ask(?: for)?|tell|(?:speak|spoke|talk|talked) (?:to|with)|signed|regards"
    r"|husband|wife|partner|son|daughter|mother|father|brother|sister|friend|colleague|manager)[,:]? "
)
# One word after these is more often an adjective, so it is hidden where it stands and nowhere else.
_LONE_NAME = re.compile(
    r"\b(?:this is|i am|i'?m|call me|signed|regards)[,:]? (?!(?:right|correct|wrong|\w+ed|\w+ing)\b)([a-z]+)"
    r"|\b([a-z]+)(?= speaking\b)|(?:^|[,.!] )([a-z]+)(?= here\b)"
)
_STATED_IN_ENGLISH = (
    r"\b(?:(?:name is|name's|named|surname(?: is)?:?|mister|madam) "
    r"|miss (?!(?:a|the|my|your|our|any|an(?= (?!is\b)[aeiou])) )|(?:mrs?|ms|mx|dr|prof)(?:\. ?| )"
    rf"|(?:name:|(?:first|last|family) name,?) (?!(?:{'|'.join(_GRAMMAR.split())})\b))"
    r"([a-z'-]+(?: [a-z'-]+)?)"
)
_TITLE = "(?:先生|女士|小姐)"
# The group that matches is the name.
STATED_NAME = (
    rf"{_STATED_IN_ENGLISH}|(?:叫|(?:姓名|名字)[是叫:]|姓(?!名)) ?([{HAN}]{{1,3}})"
    rf"|([{HAN}]{{1,3}}){_TITLE}"
)
# Chinese does not show where a name ends, so only the character next to the marker is certain.
_CERTAIN_NAME = re.compile(rf"{_STATED_IN_ENGLISH}|姓(?!名)([{HAN}])|([{HAN}]){_TITLE}")
_SENTENCE = re.compile(r"[^.!?。\n]+[.!?。]?")
_ABOUT_A_NAME = re.compile(r"\b(?:sur)?names?\b(?!:)|\bwhom?\b|(?:姓名?+|名字)(?!:)|称呼|哪位")
_REQUEST = re.compile(r"[^.。]$|\b(?:please|need)\b|请|麻烦|需要")
# With the words before it, if they make it an ordinary noun or verb. Chinese counts only in short runs.
_WORD = re.compile(
    r"(\b(?:an?|the|my|our|your|his|her|their|i|we|to|not|don't|can't) )*([a-z]+(?:'[a-z]+)?)"
    rf"|(?<![{HAN}])(?:免贵|我)?[姓叫是]?([{HAN}]{{1,4}})(?![{HAN}])"
)
_BARE = re.compile(rf"\W*(?:(?:it'?s|it is|under) )*([a-z'-]+(?: [a-z'-]+)?|[{HAN}]{{1,3}})\W*")
_REMARKS = (
    "help human agent person bye goodbye hey stop wait nope yep yup cheers great fine correct confirm"
    " resend again add remove drop delete except without 重发 再发 加上 去掉 删掉"
    " 是的 对的 不是 不对 不用 不要 不行 没有 确认 确定 算了 再见 在吗 转人工 客服 等等 嗯 哦"
)
_LONGEST_NAME = 4  # in words


def names_in_messages(messages: Iterable[tuple[bool, str]], questions: Collection[str]) -> set[str]:
    """The words that anyone gives as a name, and those with which the customer answers a question for one.

    Each message comes with whether it is the customer's. `questions` are a playbook's own for a name, folded.
    """
    names, question, is_answered = set[str](), "", False
    for is_customers, written in messages:
        text = fold(written)
        for match in _CERTAIN_NAME.finditer(text):
            names |= _name_words(match[match.lastindex or 0])
        if not is_customers:
            asking = (each for each in _SENTENCE.findall(text) if _asks_for_a_name(each))
            asked = [*asking, *(each for each in questions if each in text)]
            question = " ".join(asked if is_answered else [question, *asked]).strip()
        elif question:
            names |= _name_words(re.sub(r"\S+@\S+", "", text)) - set(re.findall("[a-z]+", question))
        is_answered = is_customers
    return names


def bare_words(messages: Iterable[tuple[bool, str]], understood: Collection[str]) -> set[str]:
    """The words of a customer's message that could be a name and nothing else, such as "brown".

    `understood` are folded phrases that a task, a slot or a button takes.
    """
    names = set[str]()
    for text in {fold(written) for is_customers, written in messages if is_customers}:
        if (bare := _BARE.fullmatch(text)) and GRAMMAR_WORDS.isdisjoint(words := bare[1].split()):
            phrases = (_REMARKS, *understood)
            is_understood = any(
                word in each and find_phrase(each, word) for word in words for each in phrases
            )
            names |= set() if is_understood else _name_words(bare[1])
    return names


def names_in_values(personal: Iterable[str]) -> set[str]:
    """The words of personal values that may be names, such as "price" in rose.price@example.com."""
    values = (fold(value).partition("@")[0] for value in personal)
    short = (value for value in values if len(value.split()) <= _LONGEST_NAME)
    # A street has a number, and its words say little on their own.
    words = (word for value in short if not re.search("[0-9] | [0-9]", value) for word in _name_words(value))
    return {part for word in words for part in ([word] if word.isascii() else word)}


def _asks_for_a_name(sentence: str) -> bool:
    return bool(_ABOUT_A_NAME.search(sentence) and _REQUEST.search(sentence))


def _name_words(folded: str) -> set[str]:
    words = (word or han for before, word, han in _WORD.findall(folded) if not before)
    names = {word.removesuffix("'s") for word in words if word not in GRAMMAR_WORDS}
    return {name for name in names if len(name) > 1 or not name.isascii()}


def lone_names(
    tokens: Sequence[re.Match[str]],
    pairs: Collection[tuple[str, str]],
    names: Collection[str],
    harmless: Collection[str],
) -> Iterator[int]:
    """Positions of the conversation's `names`, and of a word with which someone may introduce themselves.

    One of `pairs`, such as "the price", stays: a gap in a known phrase would give the name away.
    """
    text = fold(tokens[0].string) if tokens else ""
    introduced = {match.start(match.lastindex or 0) for match in _LONE_NAME.finditer(text)}
    paired = set()
    for at, (left, right) in neighbours(tokens):
        if (left.lower(), right.lower()) in pairs:
            paired |= {at + 1} if right.lower() in GRAMMAR_WORDS else {at, at + 1}
    for at, token in enumerate(tokens):
        word = token[0].lower()
        is_name = word.removesuffix("'s") in names or (
            token.start() in introduced and word not in GRAMMAR_WORDS and word not in harmless
        )
        if is_name and at not in paired:
            yield at


def possible_names(
    tokens: Sequence[re.Match[str]], pairs: Collection[tuple[str, str]], harmless: Collection[str]
) -> Iterator[int]:
    """Positions of a given name and the word after it, and of two words after a phrase such as "this is".

    `pairs` are neighbours that a playbook or Warrant itself writes, in lower case.
    """
    text = fold(tokens[0].string) if tokens else ""
    ordinary = {match.end() for match in _ORDINARY_GIVEN_NAME.finditer(text)}
    introduced = {match.end() for match in _INTRODUCTION.finditer(text)}
    paired = {at for at, (left, right) in neighbours(tokens) if (left.lower(), right.lower()) in pairs}

    def word(at: int) -> str:
        return tokens[at][0].lower() if 0 <= at < len(tokens) else ""

    def can_be_name(at: int) -> bool:
        name = word(at).removesuffix("'s")
        return name.isascii() and name.isalpha() and name not in GRAMMAR_WORDS and name not in harmless

    for at, token in enumerate(tokens):
        is_given = word(at).removesuffix("'s") in name_list("given_names_en") and (
            token.end() not in ordinary or token.start() in introduced
        )
        if not ((is_given or token.start() in introduced) and can_be_name(at)):
            continue
        if at in paired and not (is_given and token.start() in introduced):
            continue
        if can_be_name(at + 1) and text[token.end() : tokens[at + 1].start()] in (" ", "-"):
            yield from (at, at + 1)
        elif is_given and at - 1 not in paired:
            yield at


@cache
def name_list(name: str) -> frozenset[str]:
    return frozenset((files("turns.privacy") / "name_lists" / f"{name}.txt").read_text("utf-8").split())
