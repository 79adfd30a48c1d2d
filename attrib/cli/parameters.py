"""The declared options as click's."""

from collections.abc import Callable
from typing import Any

import click

from attrib.option_kinds import (
    Choice,
    ChoiceOrFunction,
    Count,
    Flag,
    Number,
    Option,
    Several,
    Switch,
    declared,
    flag_of,
)
from attrib.options import GROUPS, OPTIONS


class GroupedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {each.name: each.get_help_record(ctx) for each in self.get_params(ctx)}
        sections = {
            heading: [rows.pop(name, None) for group in groups for name in declared(group)]
            for heading, groups in GROUPS.items()
        }
        sections["Running"] += rows.values()
        for heading, section in sections.items():
            if any(section):
                with formatter.section(heading):
                    formatter.write_dl([row for row in section if row], col_max=24)


def with_options(*names: str) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for name in reversed(names):
            option, default = OPTIONS[name]
            if option:
                flag = flag_of(name) + (f"/--no-{name}" if isinstance(option, Switch) else "")
                command = click.option(flag, name, **_described(option, default))(command)
        return command

    return decorate


def _described(option: Option, default: Any) -> dict[str, Any]:
    plain = {"help": option.help, "metavar": option.metavar}
    shown = {"default": default, "show_default": True}
    match option:
        case Flag():
            return {"help": option.help, "is_flag": True, "default": default}
        case Number():
            return plain | shown | {"type": float}
        case Count():
            return plain | {"type": int}
        case Choice() if not isinstance(option, ChoiceOrFunction):
            return plain | shown | {"type": click.Choice(option.choices, case_sensitive=False)}
        case Several():
            return plain | {"multiple": True, "help": f"{option.help} Repeatable."}
    return plain | shown if isinstance(default, str) else plain
