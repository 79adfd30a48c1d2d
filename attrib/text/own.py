"""A user's own normaliser. Settings hold only its name, so reading them never imports or runs it."""

from collections.abc import Callable

from attrib.errors import InputError, quote
from attrib.option_kinds import FUNCTIONS


def own_rule(name: str) -> Callable[[list[str]], list[str]]:
    normalize = FUNCTIONS.get(name) or _imported(name)

    def rule(words: list[str]) -> list[str]:
        if not words:
            return []
        phrase = " ".join(words)
        try:
            normalized = normalize(phrase)
        except (Exception, SystemExit) as error:
            raise InputError(
                f"the normaliser {name} raised {error!r} on {quote(phrase)}; correct it"
            ) from error
        if not isinstance(normalized, str):
            raise InputError(f"the normaliser {name} returned {quote(normalized)}; make it return a str")
        return normalized.split()

    return rule


def _imported(name: str) -> Callable[[str], object]:
    import pkgutil
    import sys

    if "<" in name:
        raise InputError(
            f"another process cannot import the normaliser {name}; "
            "define it as a function at the top of a module, or use jobs=1 and no executor"
        )
    # The current folder comes last, so that it hides no installed module.
    sys.path.append("")
    try:
        function: Callable[[str], object] = pkgutil.resolve_name(name)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"cannot import the normaliser {name}: {error!r}; "
            "give module:function, with the module installed or in the current folder"
        ) from error
    finally:
        sys.path.pop()
    return function
