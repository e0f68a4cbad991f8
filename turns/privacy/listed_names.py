"""Finds names that are common words too, such as "price" or 查.

A name can stand almost anywhere, so a listed one counts as a name unless its neighbours show an ordinary use.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from turns.core.contracts.base import Span
from turns.core.values.text import HAN, fold
from turns.privacy.names import GRAMMAR_WORDS, name_list
from turns.privacy.vocabulary import Vocabulary, neighbours, stock_phrases, triples

# So seldom names that they are hidden only where the wording announces one.
_OTHER_SELDOM_NAMES = "will may cancel said say given via till go bye hey true null"
_SELDOM_NAMES = GRAMMAR_WORDS | set(_OTHER_SELDOM_NAMES.split())
_BEFORE_A_NOUN = "an?|the|my|our|your|his|their|any|some|each|every|another|many|much|more|few|two|three|very"
_BEFORE_A_VERB = (
    "(?:i|we|they)(?: will| can| could| would| should| just| also|'ll|'d|'ve)?|(?:do|ca|does|did|wo)n'?t"
    "|cannot|let me|(?:can|could|will|would|did|do) you|(?:want|need|like|have|able|unable|how|trying) to"
)
_VERB = "call|check|close|fix|read|ring|place|pick|list|reach|begin|book|hand|post|link|record|cover|clear"
# The group that matches is an ordinary noun, verb or adjective.
_ORDINARY_WORD = re.compile(
    rf"(?:\b(?:{_BEFORE_A_NOUN}|{_BEFORE_A_VERB})|[$¥£€][0-9.,]{{1,12}})[ -](?=([a-z]+))"
    r"|[0-9][ -](day|[a-z]+s)\b"
    rf"|\b({_VERB})(?= (?:an?|the|my|our|your|their|this|that|these|those|me|us|it|them)\b)"
    rf"|\bplease (?=({_VERB}|wait|look)\b)"
    r'|\b([a-z]+)(?=": | (?:[<>]=?|[!=]?=) )'  # a field in JSON or in a rule
    r"|(?:^|\b(?:ok|okay|yes),? )(fine)(?=\W*$|,? (?:go|do|please|thanks)\b)"
)
# Here "the" does not make a word an ordinary noun.
_FAMILY = re.compile(
    r"\bthe ([a-z]+) (?:family|household|residence|party|booking|reservation|order|account|parcel)\b"
    r"|\b(?:we are|we're|for|with|at|to) the ([a-z]+s)\b(?! (?:of|for|and)\b)"
)
_PREPOSITION = "for|to|with|by|from|under|about|as|at|on|in|of"
# A name can stand beside one of these, so one such pair from a playbook is no sign of an ordinary use.
_BESIDE_A_NAME = re.compile(rf"{_PREPOSITION}|is|was|are|be|has|had|and|or|but|not|that|it's|will|can|you")
_END = r"(?= ?[^\w ']| ?$)"
_AFTER_A_NAME = rf"(?:{_END}| (?:from|has|is|on|at|and)\b)"
_NAME = r"(?:(?:first|last|family|maiden|second|full) )?(?:sur)?name"
# The group that matches is a name, whatever else the word can mean.
_ANNOUNCED_NAME = re.compile(
    rf"\b(?:{_NAME}(?: was| should be| to|:)?|under|called) (?=([a-z]+)(?:{_END}| (?:first|given) name))"
    r"|\b(?:the name of|goes by|known as|name (?:on|for) \w+ \w+ (?:is|was|should be)) (?=([a-z]+))"
    rf"|\b([a-z]+)(?=,? (?:is|was|that'?s) (?:my|his|her|the) {_NAME}\b)"
    rf"|\b(?:{_PREPOSITION}|is|[a-z]{{5,12}}er) (?!(?<=\bto )(?:do|see))"
    rf"(?=(he|do|an|oh|so|see){_AFTER_A_NAME})"
    # Where a verb or a particle cannot stand.
    r"|\b(?:put|ask|tell|add|give|call) (he|do|oh)\b(?! (?:not|it|you|i|we)\b)"
    r"|\b(to)(?= (?:needs|wants|has|is|was)\b)"
    r"|\b(an)(?= (?:will|can|is|was|has|and)\b)"
    rf"|\b(?:{_PREPOSITION}|and|or|is) (?=(will|may){_AFTER_A_NAME})"
)
_PLAIN_SURNAME = re.compile(rf"\b([a-z]+) (?=(he|do|an|oh|so|see|to|her|you){_AFTER_A_NAME})")

# Most words for a role end in 人 or 客, such as 收件人.
_ROLE = f"[{HAN}]{{2}}人|[{HAN}]客|老板|老公|老婆|户名|姓名|名字"
_ANNOUNCED_CHINESE_NAME = re.compile(
    rf"(?:{_ROLE})(?:是|叫|为|写|填|改成|改为|换成|: ?)([{HAN}]{{1,3}})"
    rf"|([{HAN}]{{1,3}})(?=是[我他她]?们?的?(?:{_ROLE})|[您你]好)"
)
_BESIDE_A_PERSON = re.compile(
    rf"(?:{_ROLE}|我是|丈夫|妻子|儿子|女儿|朋友|同事|邻居|客户|[发交寄转送]给|[找老小])(?=([{HAN}]))"
    rf"|([{HAN}])(?=名下|本人|总|经理|师傅|老师|姐|哥)"
)
_GIVEN_NAME = re.compile(rf"(?:(?![的了吗呢吧啊])[{HAN}]){{0,2}}")
_SHORTEST_PLURAL = 5  # so that "does" is not a form of Doe


def english_names(
    tokens: Sequence[re.Match[str]], vocabulary: Vocabulary, harmless: Collection[str]
) -> Iterator[Span]:
    """`harmless` are the words of the conversation's own choices, such as a size or a colour."""
    text = fold(tokens[0].string) if tokens else ""
    ordinary, family = _group_starts(_ORDINARY_WORD, text), _group_starts(_FAMILY, text)
    announced = _group_starts(_ANNOUNCED_NAME, text) | _after_given_names(text)
    known = _known_neighbours(tokens, vocabulary.lower_case_pairs)
    in_stock_phrase = _known_neighbours(tokens, stock_phrases())
    in_triple = {at + n for at, triple in triples(tokens) if triple in vocabulary.triples for n in range(3)}
    for at, token in enumerate(tokens):
        word = token[0].lower().removesuffix("'s")
        if token.start() in announced:
            is_name = is_listed_name(word) or not (word in GRAMMAR_WORDS or word in harmless or known[at])
        elif not is_listed_name(word) or word in _SELDOM_NAMES or word in harmless or in_stock_phrase[at]:
            is_name = False
        else:
            is_ordinary = token.start() in ordinary or not all(map(_BESIDE_A_NAME.fullmatch, known[at]))
            is_name = token.start() in family or not is_ordinary
        if is_name and at not in in_triple and token[0] not in vocabulary.codes:
            yield token.span()


def _after_given_names(text: str) -> set[int]:
    """Where a surname that is a particle follows a given name, as in "it is for linh to"."""
    return {
        match.start(2)
        for match in _PLAIN_SURNAME.finditer(text)
        if match[1] in name_list("given_names_en") and match[1] not in {*GRAMMAR_WORDS, "will", "may"}
    }


def is_listed_name(word: str) -> bool:
    """Also with an "s", since people leave out the apostrophe."""
    stem = word.removesuffix("s") if len(word) >= _SHORTEST_PLURAL else word
    return any(each in name_list(name) for each in (word, stem) for name in ("surnames_en", "given_names_en"))


def chinese_names(
    tokens: Sequence[re.Match[str]], vocabulary: Vocabulary, is_unknown: Sequence[bool]
) -> Iterator[Span]:
    """A surname with the given name after it. `is_unknown` marks the characters of no known word."""
    text = tokens[0].string if tokens else ""
    yield from (match.span(match.lastindex or 0) for match in _ANNOUNCED_CHINESE_NAME.finditer(text))
    beside_a_person = _group_starts(_BESIDE_A_PERSON, text)
    known = _known_neighbours(tokens, vocabulary.pairs)
    for at, token in enumerate(tokens):
        is_everyday = token[0] in name_list("everyday_surnames_zh")
        if not is_everyday and token[0] not in name_list("surnames_zh"):
            continue
        start = token.start()
        length = len(given[0]) if (given := _GIVEN_NAME.match(text, start + 1)) else 0
        if start in beside_a_person or (is_unknown[start] and not is_everyday):
            yield start, start + 1 + length
        elif not known[at] and any(is_unknown[start : start + 1 + min(length, 1)]):
            # An everyday character is mostly no name, so the known words after it stay.
            yield from (tokens[each].span() for each in range(at, at + 1 + length) if not known[each])


def _group_starts(pattern: re.Pattern[str], text: str) -> set[int]:
    return {match.start(match.lastindex or 0) for match in pattern.finditer(text)}


def _known_neighbours(
    tokens: Sequence[re.Match[str]], pairs: Collection[tuple[str, str]]
) -> dict[int, list[str]]:
    """For each position, the words beside it with which it forms one of the pairs."""
    known = defaultdict(list)
    for at, (left, right) in neighbours(tokens):
        if (pair := (left.lower(), right.lower())) in pairs:
            known[at].append(pair[1])
            known[at + 1].append(pair[0])
    return known
