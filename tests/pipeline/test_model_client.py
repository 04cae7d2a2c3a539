import pytest
from model_support import model_server

from snipbench.pipeline.cache import Cache
from snipbench.pipeline.model_client import ModelClient, ModelError
from snipbench.pipeline.params import ModelParams


def client(url, cache=None):
    return ModelClient(ModelParams(url=url, name="tiny", key_variable="TEST_KEY", concurrency=3), cache)


def test_replies_keep_their_order_and_use_the_right_route(monkeypatch):
    monkeypatch.setenv("TEST_KEY", "secret")
    calls = [{"prompt": str(n)} for n in range(20)] + [{"messages": [], "n": 2}]
    with model_server(lambda body: body.get("prompt", "chat")) as (url, seen):
        assert list(client(url).replies(calls)) == [[str(n)] for n in range(20)] + [["chat", "chat"]]
    assert {call["path"] for call in seen} == {"/v1/completions", "/v1/chat/completions"}
    assert {(call["key"], call["model"]) for call in seen} == {("Bearer secret", "tiny")}


def test_a_rate_limit_is_waited_out():
    answers = iter([(429, "slow down", {"Retry-After": "0.05"}), (503, "", {"Retry-After": "0"}), "done"])
    with model_server(lambda body: next(answers)) as (url, _):
        assert list(client(url).replies([{"prompt": "x"}])) == [["done"]]


@pytest.mark.parametrize("reply", [(401, "bad key secret", {}), (200, "<html>secret", {}), (200, "{}", {})])
def test_a_refusal_or_odd_reply_stops_at_once_and_hides_the_key(reply, monkeypatch):
    monkeypatch.setenv("TEST_KEY", "secret")
    with model_server(lambda body: reply) as (url, seen), pytest.raises(ModelError) as failure:
        list(client(url).replies([{"prompt": "x"}]))
    assert len(seen) == 1
    assert url in str(failure.value) and "secret" not in str(failure.value)


def test_a_second_run_asks_only_for_what_the_first_did_not_get(tmp_path):
    cache, calls, broken = Cache(tmp_path / "cache"), [{"prompt": str(n)} for n in range(4)], {"3"}
    with model_server(lambda body: (400, "no", {}) if body["prompt"] in broken else "ok") as (url, seen):
        with pytest.raises(ModelError):
            list(client(url, cache).replies(calls))
        broken.clear()
        seen.clear()
        assert list(client(url, cache).replies(calls)) == [["ok"]] * 4
    assert [call["prompt"] for call in seen] == ["3"]
