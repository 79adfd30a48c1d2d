"""The kinds of option. Each checks a value, and tells the command and benchmark files how to take one."""

import os
import re
import sys
from collections.abc import Callable, Mapping
from functools import cache
from numbers import Integral, Real
from typing import Any, Literal, Self

import msgspec

from attrib.errors import InputError, quote

# The functions that were given as options in this process, by the names that stand for them.
FUNCTIONS: dict[str, Callable[[str], object]] = {}


def flag_of(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


class Option:
    """A value that is taken as it comes."""

    # Its type in a benchmark file, or None if such a file may not give it.
    stored: Any = str

    def __init__(self, metavar: str, help: str) -> None:
        self.metavar, self.help = metavar, help

    def checked(self, name: str, value: Any) -> Any:
        return value


class File(Option):
    """A path. In a benchmark file it starts from that file's folder."""


class Model(Option):
    """A model to fetch and run, which someone else's benchmark file must not choose."""

    stored = None


class Language(Option):
    def checked(self, name: str, value: Any) -> str:
        if not isinstance(value, str) or not re.fullmatch("[A-Za-z]{2,3}", value):
            raise InputError(f"{flag_of(name)} is {quote(value)}; give two or three letters, such as de")
        return value.lower()


class Flag(Option):
    stored = bool

    def __init__(self, help: str) -> None:
        super().__init__("", help)

    def checked(self, name: str, value: Any) -> bool:
        return bool(value)


class Switch(Flag):
    """On, off, or left for attrib to ask about."""


class Number(Option):
    stored = float

    def __init__(self, metavar: str, help: str, *, most: float) -> None:
        super().__init__(metavar, help)
        self.most = most

    def checked(self, name: str, value: Any) -> float:
        number = value.item() if hasattr(value, "ndim") and value.ndim == 0 else value
        if not isinstance(number, Real) or not 0 <= float(number) <= self.most:
            raise InputError(f"{flag_of(name)} is {quote(value)}; give a number from 0 to {self.most:,}")
        # By way of its digits, or a float32's 0.3 would be 0.30000001.
        return float(number) if number is value else float(str(value))


class Count(Option):
    stored = int

    def checked(self, name: str, value: Any) -> int:
        if not isinstance(value, Integral) or int(value) < 1:
            raise InputError(f"{flag_of(name)} is {quote(value)}; give a whole number from 1")
        return int(value)


class Choice(Option):
    def __init__(self, choices: tuple[str, ...], help: str) -> None:
        super().__init__("|".join(choices), help)
        self.choices, self.stored = choices, Literal[choices]

    def checked(self, name: str, value: Any) -> str:
        if value not in self.choices:
            raise InputError(f"{flag_of(name)} has {quote(value)}; choose from {', '.join(self.choices)}")
        return str(value)


class ChoiceOrFunction(Choice):
    """A function is kept as its name, `module:function`. A benchmark file has only the choices."""

    def __init__(self, choices: tuple[str, ...], help: str) -> None:
        super().__init__(choices, help)
        self.metavar += "|MODULE:FUNCTION"

    def checked(self, name: str, value: Any) -> str:
        if callable(value):
            return _registered(value)
        if isinstance(value, str) and re.fullmatch(r"[\w.]+:[\w.<>]+", value):
            return value
        return super().checked(name, value.lower() if isinstance(value, str) else value)


def _registered(function: Any) -> str:
    """A name for this function alone. It has angle brackets if importing it would not give the function."""
    module = getattr(function, "__module__", None) or "builtins"
    own = getattr(function, "__name__", type(function).__name__)
    importable = getattr(sys.modules.get(module), own, None) is function
    own = re.sub(r"\W", "", own)
    name, number = f"{module}:{own}" if importable else f"{module}:<{own}>", 1
    while FUNCTIONS.setdefault(name, function) != function:
        number += 1
        name = f"{module}:<{own}.{number}>"
    return name


class Several(Option):
    """One value or many. On the command line the option is repeated."""

    stored = list[str] | str

    def checked(self, name: str, value: Any) -> Any:
        return () if value is None else (str(value),) if is_path(value) else tuple(map(str, value))


class Words(Several):
    """Names in any letter case, which commas may part too."""

    def checked(self, name: str, value: Any) -> Any:
        words = (word.strip().lower() for each in super().checked(name, value) for word in each.split(","))
        return tuple(dict.fromkeys(filter(None, words)))


class Options(msgspec.Struct, frozen=True, kw_only=True):
    """A group of options. Each field is annotated with its `Option`, unless only Python can give it."""

    def __post_init__(self) -> None:
        for name, (option, default) in declared(type(self)).items():
            if option and (value := getattr(self, name)) is not default:
                checked = option.checked(name, value)
                is_empty = isinstance(checked, tuple) and not checked
                msgspec.structs.force_setattr(self, name, default if is_empty else checked)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """This group's share of a call's keywords."""
        return cls(**{name: given[name] for name in cls.__struct_fields__ if name in given})


@cache
def declared(group: type[Options]) -> dict[str, tuple[Option | None, Any]]:
    """Each field's option and default."""
    options = (
        getattr(group.__annotations__[name], "__metadata__", [None])[0] for name in group.__struct_fields__
    )
    return dict(
        zip(group.__struct_fields__, zip(options, group.__struct_defaults__, strict=True), strict=True)
    )
