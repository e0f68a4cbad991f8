"""Options described by how they compare with what they replace: "a bigger one", "the same material"."""

import re
from collections.abc import Collection

from turns.core.contracts.menus import Menu
from turns.core.picks.lexicon import Words, traits_of, words_of

# By the stem of an adjective: its direction, and words of the traits that it measures.
_ADJECTIVES = {
    **dict.fromkeys(("bigg", "larg"), (1, "size capacity")),
    "small": (-1, "size capacity"),
    "long": (1, "length"),
    "tall": (1, "height"),
    "short": (-1, "length height"),
    "bright": (1, "brightness"),
    "dimm": (-1, "brightness"),
    "hard": (1, "difficulty"),
    "easi": (-1, "difficulty"),
    **dict.fromkeys(("high", "more", "most", "max", "maximum"), (1, "")),
    **dict.fromkeys(("low", "few", "less", "least", "minimum"), (-1, "")),
}
WORDS = tuple(stem + ending for stem in _ADJECTIVES for ending in ("er", "est"))
_COMPARISON = re.compile(
    r"(?<!not )(?<!not a )(?<!no )(?P<step>\b(?:one|a|next) size )?"
    r"\b(?:(?P<stem>[a-z]+)(?P<degree>er|est)|(?P<word>more|most|less|least|max|maximum|minimum))\b"
    r"(?! expensive)(?=(?P<next>(?: [a-z]+){0,2}))"
)
_SCALES = ("xs s m l xl xxl xxxl", "small medium large", "low medium high", "beginner intermediate expert")
_THOUSANDS = ("tb", "l", "liter", "k", "kg")
_SAME = re.compile(r"[^.!?;]*\b(?:same|unchanged)\b[^.!?;]*")


def traits_to_keep(menu: Menu, text: str) -> set[Words]:
    """Those named in a sentence such as "keep the same size and colour"."""
    said = {word for sentence in _SAME.findall(text) for word in words_of(sentence)}
    return {trait for trait in _own(menu) if said.intersection(trait)}


def keeping(menu: Menu, options: Collection[int], traits: Collection[Words]) -> set[int]:
    wanted = {item for item in _own(menu).items() if item[0] in traits}
    return {option for option in options if wanted <= traits_of(menu.options[option].label).items()}


def other_traits(menu: Menu, stated: Collection[Words]) -> set[Words]:
    return {trait for trait in _own(menu) if trait not in stated}


def compared(menu: Menu, options: Collection[int], text: str) -> tuple[set[int], set[Words]]:
    """The options on offer that meet the text's comparisons, and the traits that those are about."""
    fitting, traits = set(options), set[Words]()
    for match in _COMPARISON.finditer(text):
        sign, measures = _ADJECTIVES.get(match["stem"] or match["word"], (0, ""))
        ranks = {trait: found for trait in _own(menu) if sign and (found := _ranks(menu, trait))}
        named = ([t for t in ranks if set(t) & set(words_of(each))] for each in (match["next"], measures))
        if len(about := next(filter(None, named), [])) != 1:
            continue
        own, *rank = (sign * each for each in ranks[about[0]])
        fitting = {option for option in fitting if menu.options[option].on_offer}
        if match["degree"] == "er" or match["word"] in ("more", "less"):
            fitting = {option for option in fitting if rank[option] > own}
            limit = min((rank[option] for option in fitting), default=0) if match["step"] else None
        else:
            limit = max((rank[option] for option in fitting), default=0)
        fitting = {option for option in fitting if limit in (None, rank[option])}
        traits.add(about[0])
    return fitting, traits


def _own(menu: Menu) -> dict[Words, Words]:
    return traits_of(menu.entry.label) if menu.entry else {}


def _ranks(menu: Menu, trait: Words) -> list[float] | None:
    """Of the entry and then of each option, if the trait's values can be put in order."""
    values = [_own(menu)[trait], *(traits_of(option.label).get(trait, ()) for option in menu.options)]
    for scale in map(str.split, _SCALES):
        if all(value[:1] and value[0] in scale for value in values):
            return [scale.index(value[0]) for value in values]
    if not all(value and re.fullmatch(r"\d+(?:\.\d+)?", value[0]) for value in values):
        return None
    return [float(value[0]) * (1000 if set(value[1:2]) & {*_THOUSANDS} else 1) for value in values]
