import gc
import re

import turns.core.engine.decide
import turns.core.validation  # noqa: F401
from turns.core.values.lazy_pattern import LazyPattern, lazy_pattern


def test_it_stands_in_for_a_compiled_pattern():
    word = lazy_pattern(r"\w+", re.ASCII)
    assert word.findall("共3件") == re.findall(word, "共3件") == ["3"]


def test_every_pattern_compiles():
    gc.unfreeze()
    patterns = [each for each in gc.get_objects() if type(each) is LazyPattern]
    gc.freeze()
    assert len([each.search for each in patterns]) > 400
