"""Lines that fail. The page's clock is run forward, so that no test waits for it."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, enter, expect_link
from tests.servers import SlowLine, serving


@pytest.fixture
def line(server):
    line = SlowLine(server.port)
    yield line
    line.close()


def with_clock(page):
    page.clock.install()
    page.reload()
    return page


def test_a_first_connection_that_fails_is_reported_and_tried_for_as_long_as_it_takes(visit, line):
    line.refuses_sockets = True
    page = with_clock(visit("mode=0.7", base=line.url, ready="header"))
    expect(page.locator("#connection")).to_contain_text("Cannot connect")
    # Chromium delays real attempts once several have failed, so these fail without it.
    page.evaluate("""window.attempts = 0;
      Shiny.createSocket = () => {
        const socket = { close() {} };
        attempts += 1;
        setTimeout(() => socket.onclose({}));
        return socket;
      }; 0""")
    page.clock.run_for(200_000)
    assert page.evaluate("delete Shiny.createSocket, attempts") > 30
    line.refuses_sockets = False
    expect(box(page, "Prior mode")).to_have_value("0.7")
    expect(page.locator("#connection")).to_be_empty()


def test_a_line_that_goes_quiet_is_replaced_and_no_edit_is_lost(visit, line):
    page = with_clock(visit(base=line.url))
    enter(page, "Prior mode", 0.3)
    line.freeze()
    line.refuses_sockets = True
    box(page, "Prior mode").fill("0.8")
    page.clock.run_for(16_000)
    expect(page.locator("#connection")).to_contain_text("Connection lost")
    expect(page.locator("body")).not_to_have_attribute("data-working", "")
    line.refuses_sockets = False
    expect_link(page, "mode=0.8")
    expect(page.locator("#connection")).to_be_empty()


def test_a_slow_answer_is_not_a_dead_line(visit, tmp_path):
    with serving(tmp_path, "tests.web.hosting.pretend", "busy") as server:
        page = with_clock(visit(base=server.url))
        enter(page, "Prior mode", 0.3)
        page.evaluate("window.pongs = 0; jQuery(document).on('shiny:message', (e) => { pongs += !!e.message.pong }); 0")
        sockets = []
        page.on("websocket", lambda socket: sockets.append(socket))
        page.request.post(f"{server.url}hold")
        box(page, "Prior mode").fill("0.8")
        for _ in range(8):
            before = page.evaluate("pongs")
            page.clock.run_for(5000)
            page.wait_for_function(f"pongs > {before}", polling=10)
        expect(page.locator("body")).to_have_attribute("data-working", "")
        page.request.post(f"{server.url}release")
        expect_link(page, "mode=0.8")
        assert not sockets


def test_a_script_that_does_not_arrive_is_reported(visit):
    page = visit()
    page.route("**/patch.js", lambda route: route.abort())
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("did not arrive")
