"""Behind Shiny Server, nginx, and proxies that rewrite Host."""

import re

import pytest
from starlette.datastructures import Headers
from websockets.exceptions import InvalidStatus

from explorer.web.hosting.origins import SETTING, is_same_origin
from tests.clients import Client
from tests.servers import ROOT, serving
from tests.web.hosting.test_server import asynchronous, fetch

PUBLIC = "https://priors.example"


@pytest.mark.parametrize(
    ("origin", "headers", "setting", "allowed"),
    [
        (PUBLIC, {"host": "Priors.example"}, "", True),
        (PUBLIC, {"x-forwarded-host": "priors.example, inner.example"}, "", True),
        (PUBLIC, {}, "https://old.example, https://Priors.example/priors/", True),
        (PUBLIC, {"host": "127.0.0.1:8001"}, "", False),
        (f"{PUBLIC}:8443", {"host": "priors.example"}, PUBLIC, False),
        (f"{PUBLIC}.other.example", {"x-forwarded-host": "priors.example"}, PUBLIC, False),
        ("http://priors.example", {}, PUBLIC, False),
        ("null", {}, "", False),
        ("", {}, "", False),
        ("http://[", {}, "*", False),
    ],
)
def test_whose_pages_are_let_in(monkeypatch, origin, headers, setting, allowed):
    monkeypatch.setenv(SETTING, setting)
    assert is_same_origin(Headers({"origin": origin, **headers})) == allowed


@pytest.mark.slow
@asynchronous
async def test_a_rewritten_host_is_logged_once_with_remedies_that_work(tmp_path, monkeypatch):
    monkeypatch.setenv(SETTING, "https://listed.example")
    with serving(tmp_path) as server:
        for _ in range(3):
            with pytest.raises(InvalidStatus, match="403"):
                await Client.open(server.socket_url, origin=PUBLIC)
        [line] = [line for line in server.log.read_text().splitlines() if "Refused" in line]
        assert all(part in line for part in (PUBLIC, f"127.0.0.1:{server.port}", "Host header", SETTING))
        assert await Client.open(server.socket_url, origin="https://listed.example")
        forwarded = {"X-Forwarded-Host": "priors.example"}
        assert await Client.open(server.socket_url, origin=PUBLIC, additional_headers=forwarded)
        # A page needs this leave before it may send that header itself.
        preflight = fetch(server.port, "/data", "OPTIONS", origin=PUBLIC, access_control_request_method="POST")
        assert "access-control-allow-origin" not in preflight[1]


@pytest.mark.slow
@asynchronous
async def test_under_shiny_server_the_page_takes_its_scripts_and_exports_work(tmp_path):
    with serving(tmp_path, "tests.web.hosting.shiny_server") as server:
        assert b"preShinyInit" in fetch(server.port, "/", accept_encoding="gzip")[2]
        assert "Beta(1.6, 3.4)" in (await Client.open(server.socket_url)).fragments["block-0"]
        assert fetch(server.port, "/export/json", "POST", b"alpha=2&beta=3")[0] == 200


def test_the_nginx_site_has_a_name_and_the_manual_replaces_it():
    site = (ROOT / "docs/nginx.conf").read_text()
    name = re.search(r"server_name (\S+);", site)[1]
    assert "listen [::]:80;" in site and "default_server" not in site
    assert f"s/{name}/" in (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
