import gc
import re

import turns.core.engine.decide
import turns.core.validation  # noqa: F401
from turns.core.values.lazy_pattern import LazyPattern


def test_it_compiles_with_its_flags_on_first_use():
    word = LazyPattern(r"\w+", re.ASCII)
    assert "compiled" not in vars(word)
    assert word.findall("共3件") == ["3"]


def test_every_pattern_compiles():
    gc.unfreeze()
    patterns = [each for each in gc.get_objects() if type(each) is LazyPattern]
    gc.freeze()
    assert len([each.compiled for each in patterns]) > 400
