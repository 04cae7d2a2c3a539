"""A workspace in Git: what a rebuild redoes, and what DVC can show and restore."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from workspace_support import TINY_PAIRS, contents, pair, run, snipbench, stages_run, write_rows

GIT = shutil.which("git")


def commit(workspace):
    run(GIT, "add", "-A", cwd=workspace)
    run(
        GIT,
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "commit",
        "-qm",
        "Build",
        cwd=workspace,
    )


def authored(workspace):
    with closing(sqlite3.connect(workspace / ".snipbench/author.sqlite")) as cache:
        return {key for (key,) in cache.execute("SELECT key FROM results")}


@pytest.fixture(scope="module")
def versioned(tmp_path_factory):
    """Built and committed, then given one more pair and built again."""
    folder = tmp_path_factory.mktemp("versioned")
    snipbench("init", "workspace", write_rows(folder / "pairs.jsonl", TINY_PAIRS), cwd=folder)
    workspace = folder / "workspace"
    snipbench("build", cwd=workspace)
    commit(workspace)
    before = authored(workspace)
    write_rows(workspace / "dataset/sources/more.jsonl", [pair(77, "sum the list `xs`", "sum(xs)")])
    snipbench("build", cwd=workspace)
    return workspace, before


def test_a_new_row_costs_one_task_and_an_unused_library_none(versioned, tmp_path):
    workspace, before = shutil.copytree(versioned[0], tmp_path / "copy"), versioned[1]
    after = authored(workspace)
    assert len(after - before) == 1
    entry = "format: 1\ndistribution: unused\nmodules: [unused]\n"
    (workspace / "annotation/libraries/unused.yaml").write_text(entry)
    assert "author" in stages_run(snipbench("build", cwd=workspace))
    assert authored(workspace) == after


def test_dvc_shows_yield_and_strength(versioned):
    workspace, _ = versioned
    changes = json.loads(run("dvc", "metrics", "diff", "--json", cwd=workspace))
    assert changes["dataset/metrics/release.json"]["kept"]["diff"] == 1
    assert changes["dataset/metrics/validate.json"]["notes.killed"]["diff"] > 0
    plots = json.loads(run("dvc", "plots", "show", "--json", cwd=workspace))["data"]
    points = {name: versions[0]["content"]["data"]["values"] for name, versions in plots.items()}
    assert [point["rows"] for point in points["yield"]][:: len(points["yield"]) - 1] == [4, 2]
    assert sum(point["tasks"] for point in points["strength"]) == 2


def test_a_remote_restores_the_release_in_another_clone(versioned, tmp_path):
    workspace = shutil.copytree(versioned[0], tmp_path / "first")
    run("dvc", "remote", "add", "-d", "store", tmp_path / "store", cwd=workspace)
    run("dvc", "push", cwd=workspace)
    commit(workspace)
    run(GIT, "clone", "-q", workspace, "second", cwd=tmp_path)
    assert not (tmp_path / "second/dataset/release").exists()
    run("dvc", "pull", cwd=tmp_path / "second")
    assert contents(tmp_path / "second/dataset/release") == contents(workspace / "dataset/release")
    assert stages_run(snipbench("build", cwd=tmp_path / "second")) == []
