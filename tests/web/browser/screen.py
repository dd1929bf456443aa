"""What a person looks at, and does, on a phone's page."""

from contextlib import suppress

from playwright.sync_api import Error, expect

# On a busy machine the test's two taps lie further apart than a finger's, so the page's time is stretched too.
_SLOW_THE_TIMERS = """() => {
    const usual = (window.usualTimeout = window.setTimeout);
    window.setTimeout = (action, ms) => usual(action, 6 * ms);
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def totals(page):
    return page.locator("#standings .sum")


def bonus(page):
    return page.get_by_role("status", name="Bonus")


def fits_the_phone(page):
    return page.evaluate("document.documentElement.scrollWidth") <= 360


def expect_saved(page):
    expect(page.locator("#tray")).to_have_attribute("data-state", "saved")


def choose(field, content, name="photo.jpg"):
    field.set_input_files({"name": name, "mimeType": "image/jpeg", "buffer": content})


def pick(page, name, value):
    page.locator(f'label:has([name="{name}"][value="{value}"])').tap()


def tap_hex(page, at):
    page.locator(f'[data-name="{at}"]').tap()


def double_tap(page, control):
    """The second tap lands on whatever is there by then."""
    control.tap(trial=True)
    box = control.bounding_box()
    page.evaluate(_SLOW_THE_TIMERS)
    for pause_ms in (200, 0):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(pause_ms)
    with suppress(Error):  # it may have led to another page
        page.evaluate("() => { window.setTimeout = window.usualTimeout ?? window.setTimeout }")
