from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any, Self


def gettext_noop(template: str) -> str:
    """Marks a template for `makemessages`, which goes by this name. The core cannot import Django's."""
    return template


class Catalogue(Enum):
    """The reasons of one area. A member's value is its English template, and calling it gives a `Reason`.

    The area, the member's name and the names of its parameters are stored. The wording can change freely.
    """

    @property
    def area(self) -> str:
        """The first part of each code. A catalogue sets it with `enum.nonmember`."""
        raise NotImplementedError

    @property
    def code(self) -> str:
        return f"{self.area}.{self.name.lower()}"

    def __call__(self, **params: object) -> "Reason":
        return Reason(self, {name: str(value) for name, value in params.items()})


class Reason(str):
    """A code with its parameters, which can be reasons themselves.

    As a string it is the English text, so logs, exceptions, commands and the API use it as it is. Formatting
    it into another string loses the code: pass it as a parameter of another reason instead.
    """

    __slots__ = ("params", "template")
    template: Catalogue
    params: Mapping[str, str]

    def __new__(cls, template: Catalogue, params: Mapping[str, str]) -> Self:
        reason = super().__new__(cls, template.value % params)
        object.__setattr__(reason, "template", template)
        object.__setattr__(reason, "params", params)
        return reason

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A reason is frozen.")

    def __str__(self) -> Self:
        """So that `str(error)` keeps the code of the reason that an exception was raised with."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Reason, (self.template, self.params)

    @property
    def code(self) -> str:
        return self.template.code


def render(text: str, translate: Callable[[str], str]) -> str:
    """A reason in another language. Any other text stays as it is."""
    if not isinstance(text, Reason):
        return text
    params = {name: render(value, translate) for name, value in text.params.items()}
    return translate(text.template.value) % params
