"""The dashboard in Chromium, beside the usual Streamlit app."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.measuring import duration, ratio, row, table, within, write_csv
from tests.driving import CUTLINE, Visitor, chromium, serving

USUAL_APP = [
    *(sys.executable, "-m", "streamlit", "run", Path(__file__).with_name("usual_app.py")),
    *("--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"),
    "--server.port",
]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

# From the pointer event to the end of the frame that shows it.
_WATCH_MOVES = """() => {
    window.moves = [];
    addEventListener("pointermove", (event) => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => moves.push(performance.now() - event.timeStamp);
        channel.port2.postMessage(0);
    }));
}"""


def first_answer(visitor, path):
    """From the end of the upload until the answer is on the page."""
    page, said = visitor.page, "document.body.innerText.match(/catches \\d.*/)?.[0]"
    # The start page shows an example of an answer.
    page.evaluate(f"window.example = {said}")
    with page.expect_response(lambda response: "upload_file" in response.url, timeout=300_000):
        page.locator("input[type=file]").set_input_files(path)
    return until(page, f"![undefined, example].includes({said})")


def until(page, condition):
    start = time.perf_counter()
    page.wait_for_function(f"() => {condition}", timeout=300_000)
    return time.perf_counter() - start


def drag(visitor):
    visitor.settle()
    visitor.page.wait_for_timeout(1500)
    box = visitor.slider.bounding_box()
    visitor.hold(0.1)
    visitor.page.mouse.down()
    visitor.page.evaluate(_WATCH_MOVES)
    for share in 0.5 + 0.45 * np.sin(np.linspace(0, 12, 300)):
        visitor.page.mouse.move(box["x"] + share * box["width"], box["y"] + 10)
    visitor.page.mouse.up()
    return float(np.percentile(visitor.page.evaluate("moves"), 95)) / 1000


def redraw(visitor, label, values):
    """From Enter until the new view is there and its cost chart is drawn."""
    times = []
    for value in values:
        visitor.settle()
        visitor.box(label).fill(value)
        visitor.page.evaluate("window.before = document.querySelector('.chart')")
        start = time.perf_counter()
        visitor.page.keyboard.press("Enter")
        until(visitor.page, "(c => c !== before && c?.drawn)(document.querySelector('.chart'))")
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def timed(action, page=None, text=None):
    start = time.perf_counter()
    action()
    if text:
        until(page, f"document.body.innerText.includes({text!r})")
    return time.perf_counter() - start


def _whole_visit(visitor, path, folder):
    page, found = visitor.page, {"End of upload to first answer": first_answer(visitor, path)}
    visitor.enter("A false alarm costs", 1)
    visitor.enter("A miss costs", 10)
    found["Slider move to frame, 95th percentile"] = drag(visitor)
    visitor.click("Back to the recommendation")
    found["A changed cost"] = redraw(visitor, "A miss costs", ["20", "7", "12"])
    visitor.add_to_goal("Requirements")
    found["A changed requirement"] = redraw(visitor, "Share caught", ["90%", "80%", "70%"])
    for name in ("Table", "Report", "Workbook", "Operating point"):
        visitor.settle()
        found[f"Export: {name.lower()}"] = timed(lambda name=name: visitor.download(name, folder))
    for name, text in (
        ("Data", "Class balance"),
        ("Trust", "Reliability diagram"),
        ("Compare", "Choose a column above"),
    ):
        found[f"Page: {name}"] = timed(page.get_by_role("link", name=name).click, page, text)
    for view, label, column, text in (
        ("Models", "Other models", "rival", "paired DeLong"),
        ("Segments", "Segment by", "region", "Gaps between"),
        ("Over time", "Date", "date", "Cases flagged"),
    ):
        visitor.press_text(view)
        page.get_by_role("combobox", name=label).first.click()
        option = page.get_by_role("option", name=column).first
        found[f"Compare: {view.lower()}, reading its column"] = timed(option.click, page, text)
        page.mouse.click(900, 25)
        visitor.settle()
    return found


def _visit_with_options(visitor, folder):
    """The server was started with per-row costs, today's rule, a wording and a language."""
    page, found = visitor.page, {}
    visitor.slider.wait_for(timeout=300_000)
    visitor.settle()
    visitor.click("Their rows")
    found["Export: swapped rows"] = timed(lambda: visitor.download("the rows newly", folder))
    visitor.settle()
    by_value = visitor.sidebar.get_by_text("Rank by value")
    found["Ranking by value"] = timed(by_value.click, page, "when expected gain")
    visitor.settle()
    code = page.get_by_text("The rule as SQL, Python or a command")
    found["Export: SQL and Python"] = timed(code.click, page, "SELECT")
    visitor.settle()
    found["Export: report by value, in Chinese"] = timed(lambda: visitor.download("Report", folder))
    return found


def dashboard(sizes):
    limits = {"Slider": 0.02, "A changed": 0.5, "Export": 3, "Page": 3, "Compare": 3}
    options = ("--score=score", "--cost-fp=5", "--cost-fn=amount", "--current=rival>=0.2")
    options += ("--wording=diagnosis", "--language=zh")
    visits, sizes = [], sorted({sizes[0], sizes[-1]})
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for rows in sizes:
            path = write_csv(Path(folder) / "scores.csv", rows, for_features=True)
            with serving(**QUIET) as server:
                visitor = Visitor(browser, server.url)
                visitor.page.wait_for_timeout(3000)
                visits.append(_whole_visit(visitor, path, folder))
                visitor.context.close()
            with serving(CUTLINE, path, *options, **QUIET) as server:
                visitor = Visitor(browser, server.url)
                visits[-1] |= _visit_with_options(visitor, folder)
                visitor.context.close()
    table("The dashboard on a six-column CSV", "Step", *(f"{rows:,}" for rows in sizes))
    for step in visits[0]:
        limit = next((most for start, most in limits.items() if step.startswith(start)), np.inf)
        row(step, *(within(visit[step], limit) for visit in visits))


def beside_usual_app(sizes):
    rows = min(1_000_000, sizes[-1])
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:

        def answers(server):
            """Three new visitors with three files, of which the median is kept."""
            times = []
            for seed in range(3):
                visitor = Visitor(browser, server.url)
                path = write_csv(Path(folder) / "scores.csv", rows, seed)
                visitor.page.wait_for_timeout(3000)
                times.append(first_answer(visitor, path))
                visitor.settle()
            return float(np.median(times)), visitor

        with serving(**QUIET) as server:
            own, visitor = answers(server)
            own_move = drag(visitor)
        with serving(USUAL_APP, **QUIET) as server:
            peer, visitor = answers(server)
            peer_move = timed(lambda: visitor.slider.press("ArrowRight"), visitor.page, "At 0.51")
    table(f"Beside the usual Streamlit app, {rows:,} rows", "Step", "Cutline", "Usual app", "Ratio")
    row("End of upload to first answer", within(own, 2), duration(peer), ratio(peer, own, 2))
    row(
        "Slider move to frame",
        within(own_move, 0.02),
        duration(peer_move),
        ratio(peer_move, own_move),
    )
