"""Giving a function the declared options as its keywords."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from attrib.options import OPTIONS

Function = TypeVar("Function", bound=Callable[..., Any])


def takes(*names: str) -> Callable[[Function], Function]:
    """Spell `**options` out in the signature, and refuse any other keyword as Python would."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=OPTIONS[name][1])
            for name in names
            if name not in signature.parameters
        ]
        signature = signature.replace(parameters=[*own, *added])

        @wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Any:
            if unknown := sorted(keywords.keys() - signature.parameters.keys()):
                raise TypeError(f"{function.__name__}() got an unexpected keyword argument {unknown[0]!r}")
            return function(*arguments, **keywords)

        checked.__signature__ = signature  # type: ignore[attr-defined]
        return cast(Function, checked)

    return decorate
