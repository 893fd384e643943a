"""Click options from the library's declarations, which load only when a command is used."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from metrics_core.options import Option

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class _Placeholder(click.Option):
    """Keeps the place, among a command's options, of the declared ones that it selects."""

    def __init__(self, names: Sequence[str], selects: Callable[["Option"], bool]) -> None:
        super().__init__(names)
        self.selects = selects


def section(name: str) -> Decorator:
    """The options of the `Section` with this name."""

    def selects(option: "Option") -> bool:
        return option.section is not None and option.section.name == name

    return click.option("--declared", cls=_Placeholder, selects=selects)


def named(*names: str) -> Decorator:
    return click.option("--declared", cls=_Placeholder, selects=lambda option: option.name in names)


class Command(click.Command):
    """`cutline --help` lists the commands without asking for their options."""

    @property
    def params(self) -> list[click.Parameter]:
        self._params[:] = [param for each in self._params for param in _expanded(each)]
        return self._params

    @params.setter
    def params(self, params: list[click.Parameter]) -> None:
        self._params = params

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """Click would keep the last value of a repeated option, without a word."""
        _, _, given = self.make_parser(context).parse_args(list(args))
        for option in given:
            if (
                isinstance(option, click.Option)
                and not (option.multiple or option.is_flag)
                and (times := given.count(option)) > 1
            ):
                message = (
                    f"{option.opts[0]} takes one value, but was given {times} times. Keep one."
                )
                raise click.UsageError(message, context)
        return super().parse_args(context, args)


def _expanded(param: click.Parameter) -> Sequence[click.Parameter]:
    if not isinstance(param, _Placeholder):
        return [param]
    from metrics_core.options import OPTIONS

    return [_click_option(option) for option in OPTIONS.values() if param.selects(option)]


def _click_option(option: "Option") -> click.Option:
    """It has no default, so that an option that was not given stays unset."""
    from metrics_core.options import Kind

    names = [option.flag, option.name]
    if option.kind is Kind.SWITCH:
        return click.Option(names, is_flag=True, help=option.help)
    types = {
        Kind.CHOICE: click.Choice(option.choices),
        Kind.INTEGER: click.IntRange(option.least, option.most),
        Kind.NUMBER: click.FLOAT,
    }
    return click.Option(
        names,
        type=types.get(option.kind, click.STRING),
        metavar=option.metavar,
        multiple=option.repeatable or option.kind in (Kind.TEXTS, Kind.NAMED_NUMBERS),
        help=option.help,
    )
