"""The files that the player saves for slides, read by programs other than a browser."""

import re
from base64 import b64decode
from io import BytesIO
from xml.etree import ElementTree

import av
import numpy as np
import pytest
from hands import download
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.thorough

SVG, XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"


def open_menu(page):
    page.get_by_role("button", name="More tools").click()


def saved(page, label):
    open_menu(page)
    return download(page, label).path()


def unlike(first, second):
    """How many pixels of two pictures plainly differ."""
    first, second = (np.asarray(each.convert("L").resize((320, 180)), dtype=int) for each in (first, second))
    return int((np.abs(first - second) > 40).sum())


def test_a_video_plays_the_run_from_its_start_to_its_end(visit):
    page = visit("descent?f=x^2&start=10&rate=0.3&steps=4&window=-12,12")
    open_menu(page)
    page.get_by_role("button", name="Save video").click()
    expect(page.get_by_role("progressbar", name="Save video")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("progressbar", name="Save video")).to_be_hidden()

    end = Image.open(saved(page, "Save PNG"))
    page.locator(".dl-playback .dl-scrub").fill("0")
    start = Image.open(saved(page, "Save PNG"))
    file = saved(page, "Save video")
    with av.open(file) as video:
        (stream,) = video.streams
        assert ("mp4" in video.format.name, stream.codec_context.name) == (True, "h264")
        assert video.duration / av.time_base == pytest.approx(0.5 + 4 / 2.5 + 1.5, abs=0.1)
        frames = [frame.to_image() for frame in video.decode(stream)]
        assert len(frames) == stream.frames  # as its index says; a file in fragments has none
    assert frames[0].size == (1280, 720)
    assert unlike(start, end) > 50
    assert unlike(frames[0], start) < 10
    assert unlike(frames[-1], end) < 10
    assert any(min(unlike(frame, start), unlike(frame, end)) > 10 for frame in frames)


@pytest.mark.parametrize(
    ("path", "formula"),
    [("surfaces?f=x^2%2B3y^2&solid=1", "x^2+3y^2"), ("local_minima?f=(x^2-1)^2%2By^2&steps=100", "(x^2-1)^2+y^2")],
    ids=["3-D", "basins"],
)
def test_a_drawing_needs_nothing_of_the_page(visit, path, formula):
    page = visit(f"{path}&rate=0.05")
    source = saved(page, "Save SVG").read_text("utf-8")
    drawing = ElementTree.fromstring(source)
    words = " ".join(text for node in drawing.iter(f"{SVG}text") for text in node.itertext())
    for wanted in (formula, "Learning rate = 0.05", *page.locator("figcaption b").all_inner_texts()):
        assert wanted in words
    assert not re.findall(r"""var\(|currentcolor|color\(|rgba\(|Source Sans|url\((?!['"]?#)""", source, re.IGNORECASE)
    (image,) = drawing.iter(f"{SVG}image")
    pixels = np.asarray(Image.open(BytesIO(b64decode(image.get(f"{XLINK}href").partition(",")[2]))))
    assert (pixels[..., 3] > 0).mean() > 0.1
