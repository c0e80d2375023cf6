"""What a person does on a lesson page, and what they can read there."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

LESSONS = ["descent", "learning_rate", "local_minima", "logistic_valley", "surfaces"]
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def link(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def expect_link(page, **settings):
    check = "s => Object.entries(s).every(([k, v]) => new URLSearchParams(location.search).get(k) === v)"
    page.wait_for_function(check, arg=settings)
    settle(page)


def settle(page):
    page.locator('[data-test-script-state="notRunning"]').wait_for()
    frame(page)


def frame(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def slider(page, name="Learning rate"):
    return page.get_by_role("slider", name=name).first


def box(page, name="Learning rate"):
    return page.get_by_role("textbox", name=f"{name}: exact value")


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def hold(page, share, name="Learning rate"):
    """Press on the slider's track and drag to a share of its length, without letting go."""
    rail = slider(page, name).bounding_box()
    y = rail["y"] + rail["height"] / 2
    page.mouse.move(rail["x"] + rail["width"] / 2, y)
    page.mouse.down()
    page.mouse.move(rail["x"] + rail["width"] * share, y, steps=4)
    frame(page)


def picture(page, panel=""):
    paths = page.locator(f"[data-panel{f'={panel}' if panel else ''}] .dl-over path")
    return paths.evaluate_all("paths => paths.map(path => path.getAttribute('d')).join()")


def spot(page, across, down):
    area = page.locator("[data-panel=landscape] .dl-over").bounding_box()
    return area["x"] + across * area["width"], area["y"] + down * area["height"]


def card(page):
    return page.locator(".dl-card").first


def unfold(page, label):
    page.locator("summary", has_text=label).click()
    expect(page.locator("details[open]", has_text=label)).to_be_visible()
    page.wait_for_timeout(300)
    settle(page)


def download(page, label):
    with page.expect_download() as event:
        page.get_by_role("button", name=label).click()
    return event.value


def go(page, name):
    """Follow a link of the header, through its menu if need be."""
    page.locator(".st-key-share").wait_for()  # the header comes after the picture
    target = page.locator(".st-key-frame").get_by_role("link", name=name)
    if not target.count():
        page.locator(".st-key-frame [class*=st-key-menu] button:visible").click()
        target = page.get_by_test_id("stPopoverBody").get_by_role("link", name=name)
    target.first.click(force=target.first.get_attribute("disabled") is not None)


def tool(page, name):
    """A button in the player's menu, which this opens."""
    page.locator(".dl-player").get_by_role("button", name="More tools").click()
    return page.get_by_role("button", name=name)


def formula(page):
    return page.get_by_role("textbox", name="Formula")


def choose(page, label, option):
    options = page.get_by_label(label, exact=True)
    options.scroll_into_view_if_needed()
    page.wait_for_timeout(500)  # scrolling closes an open list
    options.click()
    page.get_by_role("option", name=option, exact=True).click()
