import click

from dashboard.cli.grid import grid
from dashboard.content.blocks import Cell, Column, Row, Table

TABLE = Table(
    [Column("region", is_number=False), Column("False alarms")],
    [
        Row([Cell("北京"), Cell("7", "5 to 9")], is_marked=True),
        Row([Cell("[bold]far north-west"), Cell("1,200")]),
    ],
)


def printed(width):
    return [click.unstyle(line) for line in grid(TABLE, width)]


def test_columns_line_up_by_their_width_on_screen():
    assert printed(80) == [
        "                              False",
        "   region                    alarms",
        "─" * 35,
        ">  北京                  7 (5 to 9)",
        "   [bold]far north-west       1,200",
    ]


def test_a_narrow_terminal_wraps_names_and_never_figures():
    assert printed(10)[3:] == [
        ">  北京          7 (5 to 9)",
        "   [bold]far          1,200",
        "   north-west",
    ]
