"""What holds for every command."""

import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from dashboard.cli import main

SCORES = "label,score\n1,0.9\n0,0.2\n1,0.4\n0,0.5\n"
CHOOSE = ("choose", "--threshold=0.5")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "scores.csv").write_text(SCORES)
    return tmp_path / "scores.csv"


def process(*args, **streams):
    command = [sys.executable, "-m", "dashboard", *map(str, args)]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **streams)


@pytest.mark.parametrize("name", main.commands)
def test_an_option_that_takes_one_value_cannot_be_repeated(name):
    options = [p for p in main.commands[name].params if isinstance(p, click.Option)]
    for flag in (p.opts[0] for p in options if not (p.multiple or p.is_flag)):
        done = CliRunner().invoke(main, [name, "file", flag, "1", f"{flag}=2"])
        assert (done.exit_code, f"{flag} takes one value" in done.stderr) == (2, True)


def test_redirected_input_is_not_written_over(path):
    with path.open() as file:
        done = process(*CHOOSE, "-", "--out", path, stdin=file)
    assert (done.returncode, "is an input" in done.stderr, path.read_text()) == (2, True, SCORES)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Needs a device that is always full.")
@pytest.mark.parametrize("more", [(), ("--json",)])
def test_a_full_disk_behind_standard_output(path, more):
    with Path("/dev/full").open("w") as full:
        done = process(*CHOOSE, path, *more, stdout=full)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith("Cannot write the output: No space left")


@pytest.mark.parametrize("name", ["x" * 300 + ".csv", "scores.csv/a.csv", "no/such.csv"])
def test_a_bad_file_name(path, name):
    bad = str(path.parent / name)
    for args in ([*CHOOSE, bad], [*CHOOSE, str(path), "--out", bad], ["check", bad, str(path)]):
        done = CliRunner().invoke(main, args)
        assert (done.exit_code, name in done.stderr) == (2, True)


def test_apply_keeps_a_total_and_refuses_another_scale(path):
    point, new, out = (path.with_name(name) for name in ("point.json", "new.csv", "out.csv"))
    CliRunner().invoke(main, [*CHOOSE, str(path), "--out", str(point)])
    apply = ["apply", str(point), str(new), "--out", str(out)]
    new.write_bytes(b"id,score\r\na,90\r\nb,0.2\r\nc,40\r\nTotal,130.2\r\n")
    assert (CliRunner().invoke(main, apply).exit_code, out.exists()) == (2, False)
    assert "Kept 1 row of totals" in CliRunner().invoke(main, [*apply, "--force"]).stderr
    assert (
        out.read_bytes() == b"id,score,flagged\r\na,90,1\r\nb,0.2,0\r\nc,40,1\r\nTotal,130.2,\r\n"
    )


def test_temporary_folders_are_removed_before_the_process_ends(path, tmp_path):
    (spill := tmp_path / "spill").mkdir()
    script = (
        "import os, weakref; from dashboard import __main__ as entry; run = entry.main; "
        f"entry.main = lambda **k: (weakref.finalize(os, os.rmdir, {str(spill)!r}), run(**k)); "
        "entry.run()"
    )
    command = [sys.executable, "-c", script, "choose", path, "--require=precision>=2"]
    assert subprocess.run(command, capture_output=True).returncode == 2
    assert not spill.exists()
