"""The keyboard, touch, and axe-core's checks."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import FRAUD

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
GOAL = ("--score=p_fraud", "--cost-fn=150", "--cost-fp=10", "--require=recall>=0.5")


def serious_findings(page):
    return [
        f"{node['html'][:160]} {node['failureSummary']}"
        for found in Axe().run(page).response["violations"]
        for node in found["nodes"]
        if node["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_on_any_page(visit, server, scheme):
    user, found = visit(server.url, color_scheme=scheme), []

    def check(name):
        user.settle()
        user.page.mouse.move(0, 0)
        found.extend(f"{name}: {finding}" for finding in serious_findings(user.page))

    expect(user.page.get_by_text("Or try a sample")).to_be_visible()
    check("start")
    user.click("Card fraud")
    user.add_to_goal("Alert capacity", "Review band, or warn and block")
    user.enter("Alerts that the team", 900)
    user.press_text("The rows near the threshold")
    expect(user.page.locator(".near")).to_be_visible()
    check("Decide")
    for name in ("Data", "Trust", "Compare"):
        user.click(name, "link")
        check(name)
    user.press_text("Segments")
    user.pick("Segment by", "region")
    check("Segments")
    user = visit(server.url, color_scheme=scheme)
    user.click("Handwritten digits")
    expect(user.page.get_by_text("Confusion matrix")).to_be_visible()
    check("Classes")
    assert not found, "\n".join(found)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 390)])
def test_axe_finds_nothing_serious_in_the_report(opened, scheme, width):
    options = {"color_scheme": scheme, "viewport": {"width": width, "height": 768}}
    page = opened(FRAUD, *GOAL, "--segment=region", "--time=date", **options).page
    page.wait_for_selector(".is-drawn")
    page.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
    page.wait_for_timeout(300)
    assert serious_findings(page) == []


def test_each_table_is_one_tab_stop_on_the_way_to_the_exports(user):
    user.click("Card fraud")
    keys, tables = user.page.keyboard, []
    user.slider.focus()
    for _ in range(12 + user.page.locator("[data-download]:visible").count()):
        keys.press("Tab")
        focused = user.page.locator(":focus")
        if "Report" in focused.inner_text():
            break
        tables.append(focused.evaluate("e => e.closest('[data-live]')?.dataset.live"))
    else:
        pytest.fail("Tab did not reach the exports")
    assert [name for name in tables if name] == ["first", "sorted"]

    rows = user.page.locator('[data-live="sorted"] tr[data-threshold]')
    before = user.threshold
    user.page.locator('[data-live="sorted"] tr[tabindex="0"]').focus()
    for key in ("Home", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"):
        keys.press(key)
    assert user.threshold == before
    keys.press("Enter")
    user.settle()
    assert user.threshold == float(rows.nth(2).get_attribute("data-threshold"))
    expect(rows.nth(2)).to_be_focused()


def swipe(page, target, right, up):
    target.evaluate("e => e.scrollIntoView({block: 'center'})")
    box, touch = target.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 4, box["y"] + box["height"] / 2
    for step in range(11):
        point = {"x": x + right * step / 10, "y": y - up * step / 10}
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_timeout(300)
    return box["y"] - target.bounding_box()["y"]


def test_on_a_phone_a_scroll_moves_nothing_and_hidden_columns_are_named(visit, server):
    user = visit(server.url, **PHONE)
    user.click("Card fraud")
    expect(user.status).to_have_text("Following the goal")
    best, chart = user.threshold, user.page.locator('[data-chart="cost"] .area')
    for target in (user.slider, chart):
        assert swipe(user.page, target, 20, 150) > 50
        assert (user.threshold, user.status.inner_text()) == (best, "Following the goal")
    swipe(user.page, chart, 170, 5)
    assert user.threshold > best
    expect(user.page.locator('.beyond:has(+ [data-live="sorted"])')).to_contain_text("Cost, Saving")
