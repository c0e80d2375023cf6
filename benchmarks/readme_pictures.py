"""Records the README's animations of a drag: `.venv/bin/python benchmarks/readme_pictures.py`."""

import io

import numpy as np
from harness import ROOT, launch, serve
from PIL import Image
from playwright.sync_api import sync_playwright

SHARES = np.r_[np.linspace(0.3, 0.93, 24), np.linspace(0.93, 0.3, 12)]  # of the slider's length
ABOVE_EXAMPLES = {"x": 0, "y": 0, "width": 1120, "height": 665}


def frames(page):
    rail = page.locator("[data-setting=rate] input[type=range]").bounding_box()
    page.mouse.move(rail["x"] + rail["width"] / 2, rail["y"] + rail["height"] / 2)
    page.mouse.down()
    for share in SHARES:
        page.mouse.move(rail["x"] + share * rail["width"], rail["y"] + rail["height"] / 2)
        page.wait_for_timeout(60)
        yield (
            Image.open(io.BytesIO(page.screenshot(clip=ABOVE_EXAMPLES)))
            .convert("RGB")
            .quantize(96, Image.Quantize.FASTOCTREE)
        )


with serve() as server, sync_playwright() as playwright:
    browser = launch(playwright)
    for language, name in (("en", "drag.gif"), ("zh", "drag.zh.gif")):
        page = browser.new_page(viewport={"width": 1120, "height": 690}, reduced_motion="reduce")
        page.goto(f"{server.url}/descent?f=x^2&start=10&rate=0.2&steps=14&window=-13,13&lang={language}")
        page.locator(".xtick").first.wait_for()
        page.wait_for_timeout(2500)
        first, *rest = frames(page)
        first.save(ROOT / "docs" / name, save_all=True, append_images=rest, duration=160, loop=0, optimize=True)
