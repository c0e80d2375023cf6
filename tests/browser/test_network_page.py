import subprocess
import sys

import numpy as np
from hands import card, download, expect_link, frame, hold, link, settle, unfold
from playwright.sync_api import expect

from gd_ui.lessons.network import Network

# The label that the shading shows at each of some places, given as shares of the chart's width and height.
SHADED = """(canvas, places) => places.map(([across, up]) => {
  const pixel = canvas.getContext("2d").getImageData(across * canvas.width, (1 - up) * canvas.height, 1, 1);
  const [red, , blue] = pixel.data;
  return Number(blue > red);
})"""
PLACES = np.random.RandomState(0).uniform(0.05, 0.95, (150, 2))


def expect_shading(page, rate, step):
    """Wherever the network is fairly sure, the chart has the colour of its label."""
    e = Network({"data": "rings", "rate": rate, "steps": "60"})
    low, high = np.transpose(e.window)
    scores = e.loss.scores(e.trial.descend(e.trial.starts, e.rate)[0].points[step], low + PLACES * (high - low))
    sure = np.abs(scores) > 0.4
    shown = page.locator("[data-panel=boundary] canvas").evaluate(SHADED, PLACES[sure].tolist())
    assert sure.sum() > 20
    assert shown == (scores[sure] > 0).tolist()


def test_the_trained_network_follows_the_hand_and_can_be_played_and_taken_home(visit, tmp_path):
    page = visit("network?data=rings&rate=1&steps=60")
    page.locator("[data-panel=boundary] .xtick").first.wait_for()
    expect_shading(page, "1", 60)
    scrub = page.get_by_role("slider", name="Step", exact=True)
    scrub.fill("3")
    frame(page)
    expect_shading(page, "1", 3)

    hold(page, 0.15)
    rate = page.locator(".dl-box").input_value()
    expect(card(page)).to_contain_text("Slow")
    expect(page.locator(".dl-counter")).to_have_text("Step 60 of 60")
    expect_shading(page, rate, 60)
    assert link(page)["rate"] == "1"  # no server was asked
    page.mouse.up()
    expect_link(page, rate=rate)
    page.locator(".dl-remedy").click()
    expect(card(page)).to_contain_text("Converged")
    settle(page)

    unfold(page, "Take it with you")
    printed = subprocess.run([sys.executable, download(page, "NumPy script").path()], capture_output=True, check=True)
    assert b"theta" in printed.stdout
    saved, cured = tmp_path / "network.html", link(page)["rate"]
    download(page, "Animation (HTML)").save_as(saved)

    page.get_by_role("button", name="More tools").click()
    page.get_by_role("button", name="Hide the outcome").click()
    hold(page, 0.6)
    expect_shading(page, cured, 0)
    page.mouse.up()
    page.get_by_role("button", name="Reveal").click()

    page.get_by_role("combobox", name="Hidden layers").click()
    page.get_by_role("option", name="2 hidden layers").click()
    expect_link(page, hidden="4,4")
    page.get_by_role("switch", name="Chain rule").click()
    expect(page.locator("[data-panel=chain]")).to_contain_text("Mean over all rows")
    expect(page.get_by_role("combobox", name="Weight")).to_be_visible()
    page.get_by_role("switch", name="Four starts").click()
    expect(page.locator(".dl-card")).to_have_count(4)

    page.goto(saved.as_uri())
    page.locator("[data-panel=boundary] .xtick").first.wait_for()
    hold(page, 0.7)
    page.mouse.up()
    scrub.fill("2")
    frame(page)
    expect_shading(
        page, page.locator(".dl-box").input_value(), int(page.locator(".dl-counter").inner_text().split()[1])
    )
