"""Time every feature beside its peers, and print the tables of docs/performance.md."""

import argparse
import os
import platform
from importlib.metadata import version

from benchmarks import browser, by_value, command, features, library, monitoring, stress
from benchmarks.measuring import SIZES

PARTS = {
    "peers": library.beside_peers,
    "counts": library.counts_repeated,
    "growth": library.growth,
    "resampling": library.resampling,
    "features": features.in_python,
    "value": by_value.speed,
    "script": command.beside_script,
    "polars": command.beside_polars,
    "commands": features.commands,
    "app": browser.beside_usual_app,
    "dashboard": browser.dashboard,
    "visitors": stress.visitors,
    "limits": stress.past_limits,
}
# Seeded simulations, which time nothing and give the same figures on any machine.
SIMULATIONS = {
    "savings": by_value.savings,
    "offers": by_value.offers,
    "steady": monitoring.false_calls,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "parts",
    nargs="*",
    help=f"By default {', '.join(PARTS)}. Only when named: {', '.join(SIMULATIONS)}.",
)
parser.add_argument("--rows", type=int, nargs="+", default=SIZES, help="The sizes, rising.")
asked = parser.parse_args()
peers = ("numpy", "pyarrow", "pandas", "scikit-learn", "rapidstats", "scors", "polars", "streamlit")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, ", end="")
print(", ".join(f"{name} {version(name)}" for name in peers))
for part in asked.parts or PARTS:
    (PARTS | SIMULATIONS)[part](tuple(asked.rows))
