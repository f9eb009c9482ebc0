import os
import pickle
from datetime import datetime, timedelta, timezone

import pytest
from support import MISTAKE, WRONG, done, said, texts

from somni import AsyncSomni, Somni, SomniError


@pytest.fixture(params=[Somni, AsyncSomni])
def client(request, space):
    client = request.param(space=space, user="u1")
    yield client
    done(client.close())


def test_a_mistake_is_learned_warned_of_and_rated(client):
    log = {"session": "s1", "events": MISTAKE}
    assert done(client.send(log, dry_run=True))["accepted"] == 5
    assert done(client.send(log)) == done(client.request("POST", "/v1/logs?dryRun=true", body={**log, "session": "s0"}))
    assert done(client.send([log]))["duplicates"] == 5

    dream = done(client.dream())
    assert (dream["state"], dream["sessions"]["read"]) == ("done", 1)
    assert [each["id"] for each in done(client.dreams())] == [dream["id"]]
    assert done(client.dream_changes(dream["id"], page_size=1)) == done(client.get_dream(dream["id"]))["changes"]
    assert [each["session"] for each in done(client.sessions(state="dreamed"))] == ["s1"]

    check = done(client.check("sql", WRONG, session="s2"))
    assert "amount_cents" in check["warnings"][0]["text"]
    assert "amount_cents" in done(client.inject("sql total of orders", kinds=["pitfall"]))["context"]
    assert done(client.check("sql", WRONG, user="u2"))["warnings"] == []
    assert done(client.feedback(check=check["id"], helpful=True))["moved"][0]["record"]["borneOut"] == 1


def test_notes_are_written_paged_edited_and_revoked(client):
    notes = [done(client.add_note(f"Rack {n} is in Oslo.", tags=["rack", f"t{n}"], once=True)) for n in range(3)]
    assert done(client.add_note("Rack 0 is in Oslo.", tags=["rack", "t0"], once=True))["existed"]
    assert {note["id"] for note in done(client.notes(page_size=2))} == {note["id"] for note in notes}
    assert "Rack 2 is in Oslo." in done(client.digest())["context"]
    id = notes[1]["id"]
    assert [note["id"] for note in done(client.notes(tags=["rack", "t1"]))] == [id]

    done(client.edit_note(id, version=1, text="Rack 1 is in Bergen."))
    with pytest.raises(SomniError) as stale:
        done(client.edit_note(id, version=1, pinned=True))
    assert (stale.value.code, stale.value.status, stale.value.retryable) == ("version_conflict", 409, False)
    done(client.revoke_note(id, reason="Sold."))
    assert done(client.get_note(id))["status"] == "revoked"
    assert len(done(client.note_versions(id))) == 3


def test_scratchpads_have_any_name(client):
    name = "a/b?c#d %2F 続き"
    done(client.put_scratchpad(name, goal="Count the racks", next=["Oslo"], values={"seen": {3}}))
    assert done(client.get_scratchpad(name))["values"] == {"seen": [3]}
    assert [pad["name"] for pad in done(client.scratchpads())] == [name]
    assert "Count the racks" in done(client.inject("continue", scratchpad=name))["context"]
    done(client.delete_scratchpad(name))
    with pytest.raises(SomniError) as gone:
        done(client.get_scratchpad(name))
    assert gone.value.code == "not_found"
    with pytest.raises(ValueError, match="cannot hold"):
        done(client.delete_scratchpad(".."))
    with pytest.raises(ValueError, match="cannot hold"):
        done(client.get_scratchpad("half \ud83d"))


def test_an_erasure_takes_only_what_it_names(client, space):
    for session in ["kept", "erased"]:
        client.session(session).record(said(f"This one is {session}."))
    with pytest.raises(SomniError):
        done(client.erase())
    with pytest.raises(ValueError, match="user is None"):
        done(client.erase(space=space, user=None))
    erasure = done(client.erase(session="erased"))
    assert done(client.get_erasure(erasure["id"]))["state"] == "done"
    assert [each["session"] for each in done(client.items("v1/sessions", query={"space": space}))] == ["kept"]


def test_an_error_names_its_field_and_can_cross_processes(somni):
    with pytest.raises(SomniError) as refused:
        somni.inject("task", budget_bytes=-1)
    copy = pickle.loads(pickle.dumps(refused.value))
    assert (copy.code, copy.field, str(copy)) == ("invalid_request", "budgetBytes", str(refused.value))
    with Somni(key="unknown") as stranger, pytest.raises(SomniError, match="SOMNI_API_KEY"):
        stranger.digest()


@pytest.mark.parametrize(
    "bad", ["localhost:7411", "ftp://127.0.0.1", "http://me:secret@127.0.0.1", "http://127.0.0.1:port", " "]
)
def test_a_bad_url_is_refused_at_once(bad):
    with pytest.raises(ValueError, match="URL must be like"):
        Somni(bad)


def test_an_empty_user_does_not_become_the_whole_space(somni):
    with pytest.raises(SomniError) as refused:
        somni.send({"session": "s", "user": "", "events": [said("Private.")]})
    assert refused.value.field == "user"


def test_a_bad_log_costs_no_other_and_is_named_by_its_place(somni):
    logs = [{"session": "good", "events": [said("Fine.")]}]
    logs.append({"session": "long", "events": [*[said("yes")] * 1001, {"type": "outcome"}]})
    receipt = somni.send(iter(logs), dry_run=True)
    assert receipt["accepted"] == 1001
    assert [(skip["line"], skip["field"]) for skip in receipt["skipped"]] == [(2, "events[1001].success")]


def test_a_log_past_the_limits_is_split_and_keeps_its_order(somni, stored):
    events = [said(f"Step {n}") for n in range(1100)]
    assert somni.send({"session": "s", "events": events})["sessions"] == 1
    assert texts(stored("s")) == texts(events)
    assert somni.send({"session": "s", "offset": 1099, "events": events[-1:]})["duplicates"] == 1

    large = [said("語" * 500_000)] * 4 + [said("語" * 2_000_000)]
    assert somni.send({"session": "large", "events": large}, dry_run=True)["accepted"] == 5
    assert somni.send({"session": "many", "events": [said("yes")] * 10_001}, dry_run=True)["accepted"] == 10_001


def test_a_datetime_keeps_its_zone(somni, stored):
    at = datetime(2026, 3, 1, 12, tzinfo=timezone(timedelta(hours=2)))
    somni.send({"session": "s", "events": [{**said("Noon here."), "at": at}]})
    assert stored("s")[0]["at"] == "2026-03-01T10:00:00.000Z"


def test_messages_of_another_format_are_read_by_the_server(somni, stored):
    parts = [{"type": "text", "text": "What is this?"}, {"type": "image_url", "image_url": {"url": "data:,"}}]
    receipt = somni.send({"session": "s", "messages": [{"role": "user", "content": parts}]})
    assert (texts(stored("s")), sum(receipt["leftOut"].values())) == (["What is this?"], 1)


def test_a_key_can_come_from_a_function_and_act_in_a_lower_role(url, space):
    with Somni(f"{url}/v1/", lambda: os.environ["SOMNI_API_KEY"], space=space, role="agent") as agent:
        assert agent.add_note("The office is in Oslo.")["status"] == "hypothesis"
    with pytest.raises(SomniError, match="gave no key"):
        Somni(key=lambda: "two\nlines").digest()
    with pytest.raises(ValueError, match="SOMNI_API_KEY"):
        Somni(key="")
