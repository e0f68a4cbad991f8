"""Patterns that compile on first use. The grammars have hundreds, and most commands use none."""

import re
from typing import Any, cast


class LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that the functions of `re` accept it."""
        return re.Pattern

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        # Kept on the instance, so later uses go straight to the compiled pattern.
        value = self.__dict__[name] = getattr(re.compile(self.pattern, self._flags), name)
        return value


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast(re.Pattern[str], LazyPattern(source, flags))
