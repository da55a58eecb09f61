"""Nothing is shown without the link, and nothing is changed from another site."""

import socket
import stat

import psutil
import pytest

from autograder.site.guard import NEEDS_LINK, course_secret

VALUES = {"assignment": "04-n-step", "attempt": 1, "number": 0, "filename": "site.js"}


def addresses(site, method):
    routes = site.url_map.bind("localhost", site.guard.prefix)
    for rule in site.url_map.iter_rules():
        if method in rule.methods:
            values = {name: VALUES.get(name, "x") for name in rule.arguments}
            yield routes.build(rule.endpoint, values, method=method)


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_no_address_answers_without_the_secret(site, method):
    stranger, top = site.test_client(), site.guard.prefix
    others = ["/", "/static/site.js", f"{top}/nothing", f"{top}/?secret=wrong", f"{top}/?secret=é"]
    for address in [*addresses(site, method), *others]:
        response = stranger.open(address, method=method)
        assert (response.status_code, response.text) == (403, NEEDS_LINK), address
        assert "Set-Cookie" not in response.headers


def test_the_link_leaves_a_cookie_and_takes_the_secret_out_of_the_address(site):
    response = site.test_client().get(f"{site.guard.prefix}/?secret={site.guard.secret}")
    assert response.location == f"{site.guard.prefix}/"
    cookie = response.headers["Set-Cookie"]
    assert all(part in cookie for part in ("HttpOnly", "SameSite", f"Path={site.guard.prefix}"))
    assert site.guard.secret not in cookie


def test_a_ticket_works_once(site):
    address = f"{site.guard.prefix}/?secret={site.guard.ticket()}"
    assert [site.test_client().get(address).status_code for _ in range(2)] == [302, 403]


def test_every_form_needs_its_token_and_our_own_origin(site, folder):
    sam, kim = site.visitor(), site.visitor()
    for address in addresses(site, "POST"):
        for token, origin in [
            ("", "http://localhost"),
            (kim.hidden["token"], "http://localhost"),
            (sam.hidden["token"], "http://localhost:9999"),
            (sam.hidden["token"], "null"),
        ]:
            response = sam.client.post(address, data={"token": token}, headers={"Origin": origin})
            assert response.status_code == 403, address
    assert not folder.decisions()


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9000", 302),  # the near end of a tunnel
        ("127.0.0.1:8642", 302),
        ("[::1]:8642", 302),
        ("STAFF.example.edu", 302),
        ("other.example", 403),
        ("localhost.other.example", 403),
        ("127.0.0.1.other.example:8642", 403),
    ],
)
def test_host_names(site, host, status):
    link = f"{site.guard.prefix}/?secret={site.guard.secret}"
    assert site.test_client().get(link, headers={"Host": host}).status_code == status


def test_a_form_leads_back_only_into_the_site(site):
    sam = site.visitor()
    data = sam.hidden | {"name": "Sam", "back": "https://other.example/"}
    assert sam.client.post(f"{sam.top}/name", data=data).location == f"{sam.top}/"


def test_the_secret_is_private_and_lasts_until_it_is_renewed(tmp_path):
    first = course_secret(tmp_path)
    assert stat.S_IMODE((tmp_path / ".rlcourse/site-secret").stat().st_mode) == 0o600
    assert course_secret(tmp_path) == first != course_secret(tmp_path, renew=True)


def test_it_starts_in_an_empty_folder_and_on_loopback_only(served, tmp_path):
    served.start(tmp_path)
    sockets = psutil.Process(served.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


def test_a_port_that_is_taken(n_step_course):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = n_step_course.run("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert done.exit_code == 1 and "choose another --port" in done.output
