import json
from datetime import date
from itertools import pairwise

import pytest
from sources.api_server import SITES, Api, error, item, serving
from sources.source_files import collect
from workspace_support import contents, dvc_repro, edit, read_rows

from snipbench.cli.init import make_workspace
from snipbench.errors import SnipbenchError
from snipbench.pipeline.params import Query
from snipbench.sources import api_client
from snipbench.sources.queries import fetch_queries


@pytest.fixture(autouse=True)
def api(monkeypatch):
    """Every test here talks to the loopback server, and waits on its clock."""
    api = Api()
    api.questions = [item(number) for number in range(1, 6)]
    with serving(api) as url:
        monkeypatch.setenv(api_client.URL_VARIABLE, url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv(api_client.KEY_VARIABLE, raising=False)
        monkeypatch.setattr(api_client, "time", api)
        yield api
    assert not api.violations


def threads(folder, site="stackoverflow", **query):
    fetch_queries([Query(site=site, **query)], folder)
    return {row.origin.question_id: row for row in collect(folder, {}) if hasattr(row, "answers")}


@pytest.mark.parametrize("site", SITES)
def test_a_site_gives_threads_in_its_language_with_credit(tmp_path, site):
    thread = threads(tmp_path, site)[2]
    assert thread.id == f"so-{'en' if site == 'stackoverflow' else site[:2]}-2"
    assert (thread.title, [post.id for post in thread.answers]) == ('How to sort a "list"', [20_000])
    assert thread.origin.question.model_dump() == {
        "link": f"https://{site}.com/q/2",
        "author": "René",
        "author_link": f"https://{site}.com/users/5",
        "date": "2020-01-03",
        "license": "CC BY-SA 4.0",
    }


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"tags": ["Python", "list"]}, {6}),
        ({"min_score": 5}, {5, 6}),
        ({"from_date": date(2020, 1, 3), "to_date": date(2020, 1, 4)}, {2, 3}),
        ({"ids": [1, 4, 99]}, {1, 4}),
        ({"ids": [1, 6], "tags": ["list"]}, {6}),
        ({"max_questions": 2}, {5, 6}),
    ],
)
def test_a_query_selects(tmp_path, api, query, expected):
    api.questions.append(item(6, tags=["python", "list"]))
    assert threads(tmp_path, **query).keys() == expected


@pytest.mark.parametrize("query", [{"max_questions": 130}, {"ids": list(range(21, 151))}])
def test_questions_and_answers_are_paged_within_the_rules(tmp_path, api, query):
    api.questions, api.backoff = [item(number, answer_count=26) for number in range(1, 151)], 7
    found = threads(tmp_path, **query)
    assert {number: len(row.answers) for number, row in found.items()} == dict.fromkeys(range(21, 151), 26)


def test_calls_are_spaced_and_never_repeated(tmp_path, api):
    first = threads(tmp_path)
    assert threads(tmp_path) == first
    assert len(api.calls) == 2
    assert api.calls[1][0] - api.calls[0][0] > 1 / 30


def test_a_run_stopped_by_the_quota_goes_on(tmp_path, api):
    api.questions, api.quota = [item(number) for number in range(1, 251)], 3
    for calls in 3, 4:
        with pytest.raises(SnipbenchError, match=r"quota is used up.*kept in .*api"):
            threads(tmp_path)
        assert (len(api.calls), len(contents(tmp_path))) == (calls, 3)
    api.quota = 3
    assert len(threads(tmp_path)) == 250


def test_passing_faults_are_retried_after_a_wait(tmp_path, api):
    api.faults = [error(502, "more requests available in 40 seconds"), (503, "<html>"), (200, "{")]
    assert len(threads(tmp_path)) == 5
    assert [round(b[0] - a[0]) for a, b in pairwise(api.calls[:4])] == [40, 2, 4]


@pytest.mark.parametrize(("fault", "calls"), [((500, "down"), 5), (error(400, "bad sort"), 1)])
def test_retries_have_a_limit(tmp_path, api, fault, calls):
    api.faults = [fault] * 9
    with pytest.raises(SnipbenchError, match=r"query 1 .*(HTTP 500|bad sort)"):
        threads(tmp_path)
    assert (len(api.calls), contents(tmp_path)) == (calls, {})


def test_late_pages_need_the_key_which_is_kept_nowhere(tmp_path, api, monkeypatch, capsys):
    api.questions = [item(number, answer_count=int(number == 1)) for number in range(1, 2502)]
    with pytest.raises(SnipbenchError, match="Set STACKEXCHANGE_KEY"):
        threads(tmp_path, max_questions=3000)
    monkeypatch.setenv(api_client.KEY_VARIABLE, "s3cret+wrong")
    with pytest.raises(SnipbenchError, match="`key` <key> is unknown"):
        threads(tmp_path, max_questions=3000)
    monkeypatch.setenv(api_client.KEY_VARIABLE, api.key)
    assert threads(tmp_path, max_questions=3000).keys() == {1}
    assert "s3cret" not in str(contents(tmp_path)) + str(capsys.readouterr())


def test_no_server_is_an_error_without_the_key(tmp_path, api, monkeypatch):
    with serving(Api()) as closed:
        monkeypatch.setenv(api_client.URL_VARIABLE, closed)
    monkeypatch.setenv(api_client.KEY_VARIABLE, api.key)
    with pytest.raises(SnipbenchError, match="ConnectionError") as caught:
        threads(tmp_path)
    assert "s3cret" not in str(caught.value)


def test_a_workspace_of_queries_goes_on_at_the_next_build(tmp_path, api, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_workspace(root := tmp_path / "new", ["api"])
    edit(root / "params.yaml", "queries: []", "queries: [{site: ru.stackoverflow, min_score: 3}]")
    api.quota = 1
    assert "quota is used up" in dvc_repro(root, "collect", fails=True)
    api.quota = 1
    dvc_repro(root, "collect")
    kept = read_rows(root / "dataset/interim/collect/kept.jsonl")
    assert [row["id"] for row in kept] == ["so-ru-5", "so-ru-4", "so-ru-3"]
    assert json.loads((root / "dataset/metrics/collect.json").read_text())["dropped"] == 0
    assert len(api.calls) == 2
