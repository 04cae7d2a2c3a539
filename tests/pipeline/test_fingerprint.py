from workspace_support import contents, edit, write_rows

from snipbench.cli.init import make_workspace
from snipbench.pipeline.fingerprint import files_used, write_fingerprints
from snipbench.pipeline.workspace import Workspace, template
from snipbench.sources.source import find_files


def used(stage):
    return {f"{path.parent.name}/{path.name}" for path in files_used(template().script(stage))}


def test_a_stage_depends_on_the_code_that_it_reaches():
    assert {"worker/server.py", "worker/jobs.py", "worker/compare.py"} <= used("validate")
    assert "release/README.md.jinja" in used("release")
    assert "sources/dump.py" in used("collect") - used("author")
    assert "scoring/score.py" not in used("release")


def test_edits_and_linked_folders_change_only_their_stage(tmp_path):
    workspace = Workspace(tmp_path / "new")
    make_workspace(workspace.root, [])
    (workspace.sources / "linked").symlink_to(write_rows(tmp_path / "big/rows", [1]).parent)

    def fingerprints():
        write_fingerprints(workspace, find_files(workspace.sources))
        return set(contents(workspace.interim("fingerprint")).items())

    before = fingerprints()
    write_rows(tmp_path / "big/rows", [1, 2])
    edit(workspace.script("wrap"), "def main(", "def  main(")
    assert {stage for stage, _ in fingerprints() - before} == {"collect", "wrap"}
