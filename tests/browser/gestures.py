import re

from playwright.sync_api import expect


def settle(page):
    page.locator("body[data-idle]").wait_for()


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def box(page, name):
    return page.get_by_role("spinbutton", name=name, exact=True)


def chart(page):
    return page.get_by_role("img", name=re.compile("^Density chart"))


def enter(page, name, value):
    box(page, name).fill(str(value))
    box(page, name).press("Enter")
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def along(page, name, share):
    slider(page, name).scroll_into_view_if_needed()
    area = slider(page, name).bounding_box()
    return area["x"] + 9 + share * (area["width"] - 18), area["y"] + area["height"] / 2


def drag(page, name, *shares, release=True):
    page.mouse.move(*along(page, name, shares[0]))
    page.mouse.down()
    for share in shares[1:]:
        page.mouse.move(*along(page, name, share), steps=12)
    if release:
        page.mouse.up()


def touch_drag(page, name, start, end):
    touch(page, [along(page, name, start + (end - start) * step / 10) for step in range(11)])


def touch(page, points):
    session = page.context.new_cdp_session(page)
    for kind, (x, y) in zip(["touchStart", *["touchMove"] * (len(points) - 1)], points, strict=True):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def expect_link(page, part):
    expect(page).to_have_url(re.compile(re.escape(part) + "(&|$)"))


def exported(page, label):
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.path().read_bytes()
