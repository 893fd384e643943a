import copy
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from markupsafe import Markup, escape

from metrics_core import InputError
from metrics_core import text as show
from metrics_core.language import Voice, joined, msg
from metrics_core.provenance import Notice

CHINESE = Voice(language="zh")


def test_a_message_is_english_until_it_is_said():
    notice = Notice("few", msg("Left out: {rows}.", rows=show.plural(2, "row")))
    assert CHINESE([notice]) == [Notice("few", "已排除：2行。")]
    assert json.dumps(notice.message) == '"Left out: 2 rows."'
    for kept in (copy.deepcopy(notice), pickle.loads(pickle.dumps(notice))):
        assert CHINESE(kept.message) == "已排除：2行。"
    assert CHINESE(str(InputError(notice.message))) == "已排除：2行。"


def test_it_survives_being_put_together():
    label = msg("Share caught")
    assert Voice("diagnosis")(show.capital(label.lower())) == "Sensitivity"
    assert CHINESE(show.listed([label, "A", label])) == "召回率，A和召回率"
    assert CHINESE("(" + label * True + label * False + ")") == "(召回率)"
    assert (
        CHINESE(joined(["", msg("Saves {change}{per} against {other}.", per="", other="B")]))
        == "比B节省{change}。"
    )


def test_a_users_text_stays_text():
    name = "<b>alerts {rows} 告警</b>"
    message = msg("Left out: {rows}.", rows=name)
    for voice in (Voice("credit"), Voice("credit", "zh"), CHINESE):
        assert name in voice(message)
        assert "&lt;b&gt;alerts {rows} 告警&lt;/b&gt;" in voice.say(joined([message, "x"]), escape)
    assert CHINESE("Threshold") == "Threshold"
    assert "<i>" in CHINESE.say(msg("Left out: {rows}.", rows=Markup("<i>")), escape)


def test_terms_spare_placeholders_and_options():
    message = msg("Flag {alerts} alerts with --alert-log or --positive.", alerts=3)
    assert Voice("credit")(message) == "Decline 3 declines with --alert-log or --positive."


def test_visitors_on_threads_keep_their_own_voice():
    expected = {Voice(): "Share caught", Voice("diagnosis"): "Sensitivity", CHINESE: "召回率"}
    voices, label = list(expected) * 200, msg("Share caught")
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda voice: voice(label), voices)) == [expected[v] for v in voices]


def test_english_loads_no_catalog():
    code = (
        "import sys; from metrics_core.language import *; Voice('credit')(msg('Alerts'));"
        "assert 'babel' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
