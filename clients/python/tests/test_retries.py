import socket

import pytest
from proxy import problem
from support import done, said

from somni import AsyncSomni, Somni, SomniError
from somni._connection import _seconds_of


@pytest.fixture(params=[Somni, AsyncSomni])
def client(request, proxy, space):
    client = request.param(proxy.url, space=space, retries=2)
    yield client
    done(client.close())


def test_a_write_that_was_turned_away_is_sent_again(client, proxy, somni):
    proxy.next_faults += [problem(429, "rate_limited", retry_after="0"), problem(503, "busy", retry_after="0")]
    done(client.add_note("The office is in Oslo."))
    assert (len(proxy.paths), len(list(somni.notes()))) == (3, 1)


def test_a_write_whose_answer_was_lost_is_not(client, proxy, somni):
    proxy.next_faults.append("lose")
    with pytest.raises(SomniError) as lost:
        done(client.add_note("The office is in Oslo."))
    assert (lost.value.code, len(list(somni.notes()))) == ("unreachable", 1)


def test_a_log_whose_answer_was_lost_is_sent_again_and_stored_once(client, proxy, stored):
    proxy.next_faults.append("lose")
    assert done(client.send({"session": "s", "events": [said("yes"), said("yes")]}))["duplicates"] == 2
    assert len(stored("s")) == 2


@pytest.mark.parametrize(
    ("fault", "code", "requests"),
    [
        ((502, {"retry-after": "0"}, b"<html>Bad Gateway</html>"), "bad_response", 3),
        ((200, {}, b"<html>Welcome</html>"), "bad_response", 1),
        (problem(429, "rate_limited", retry_after="3600"), "rate_limited", 1),
        (problem(403, "forbidden"), "forbidden", 1),
    ],
)
def test_retries_end(client, proxy, fault, code, requests):
    proxy.fault = fault
    with pytest.raises(SomniError) as failed:
        done(client.digest())
    assert (failed.value.code, len(proxy.paths)) == (code, requests)


@pytest.mark.parametrize("kind", [Somni, AsyncSomni])
@pytest.mark.parametrize("fault", ["hang", "trickle"])
def test_the_timeout_covers_the_whole_answer(kind, fault, proxy):
    proxy.fault = fault
    with pytest.raises(SomniError) as slow:
        done(kind(proxy.url, request_timeout=0.1, retries=0).digest())
    assert slow.value.code == "timeout"


def test_a_server_that_is_down_is_named():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        with Somni(url, retries=0) as client, pytest.raises(SomniError, match=url) as down:
            client.digest()
    assert down.value.retryable


def test_waiting_for_a_dream_can_end_in_a_timeout_or_a_failure(client, proxy):
    proxy.fault = (200, {}, b'{"state": "running"}')
    with pytest.raises(SomniError, match="still running"):
        done(client.get_dream("d1", wait=True, timeout=0.05))
    proxy.fault = (200, {}, b'{"state": "failed", "summary": "No disk."}')
    with pytest.raises(SomniError, match="No disk"):
        done(client.get_dream("d1", wait=True))


def test_retry_after_holds_seconds_or_a_date():
    assert [_seconds_of(text) for text in ["7", "Sun, 06 Nov 1994 08:49:37 GMT", "soon", None]] == [7, 0, None, None]
    assert _seconds_of("Fri, 01 Jan 2999 00:00:00 GMT") > 3600
