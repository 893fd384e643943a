import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.driving import CUTLINE, serving


def test_a_rival_is_given_its_direction_and_becomes_the_main_model(visit, tmp_path):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 600)
    scores = {"model": rng.normal(size=600) + y, "p_value": rng.normal(size=600) - 3 * y}
    pd.DataFrame({"label": y, **scores}).to_csv(path := tmp_path / "rows.csv", index=False)
    given = "--score", "model", "--score", "p_value", "--cost-fn", 2, "--cost-fp", 1
    with serving(CUTLINE, path, *given) as server:
        user = visit(server.url)
        user.click("Compare", "link")
        expect(user.page.get_by_text('Does a lower "p_value" mean positive?')).to_be_visible()
        user.click("Lower means positive")
        expect(user.page.get_by_text('"p_value" does best')).to_be_visible()
        user.click("Make it the main model")
        expect(user.page.get_by_text("main model, lower means positive")).to_be_visible()
        expect(user.page.get_by_text('"p_value" does best')).to_be_visible()
        user.click("Decide", "link")
        expect(user.sentence).to_contain_text("Flag when p_value <=")
