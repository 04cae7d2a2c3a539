"""The package as installed outside the checkout."""

import shutil
import sys
import sysconfig
import zipfile

import pytest
from workspace_support import CHECKOUT, contents, run


def install(requirement, folder):
    """Dependencies are borrowed from this environment, but not its editable snipbench."""
    run("uv", "venv", "--python", sys.executable, folder, cwd=folder.parent)
    run("uv", "pip", "install", "--python", folder / "bin/python", "--no-deps", requirement, cwd=folder)
    packages = next(folder.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib") + "\n")
    found = run(folder / "bin/python", "-c", "import snipbench; print(snipbench.__file__)", cwd=folder)
    assert found.startswith(str(packages))
    return folder / "bin/snipbench"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run("uv", "build", "--wheel", "--python", sys.executable, "--out-dir", folder, CHECKOUT, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_one_name_and_a_clean_template(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"snipbench"}
    assert not [name for name in names if "__pycache__" in name or name.endswith((".pyc", ".tmp"))]
    template = [name.split("/")[2:] for name in names if name.startswith("snipbench/template/")]
    expected = {"dvc.yaml", "params.yaml", ".dvcignore", "stages", "annotation", "dataset"}
    assert {parts[0] for parts in template} == expected
    assert {tuple(parts[:3]) for parts in template if parts[0] == "dataset"} == {
        ("dataset", "sources", "sample")
    }


def test_an_installed_wheel_builds_the_same_release(wheel, built, tmp_path):
    command = install(wheel, tmp_path / "venv")
    run(command, "init", "a b", built / "dataset/sources/pairs.jsonl", cwd=tmp_path)
    run(command, "build", cwd=tmp_path / "a b")
    assert contents(tmp_path / "a b/dataset/release") == contents(built / "dataset/release")


@pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="this is not a Git checkout")
def test_an_install_from_git_carries_the_template(tmp_path):
    run(shutil.which("git"), "clone", "--quiet", CHECKOUT, "clone", cwd=tmp_path)
    run(install(f"git+file://{tmp_path}/clone", tmp_path / "venv"), "init", "new", cwd=tmp_path)
    for name in "stages", "annotation", "dataset/sources/sample":
        assert contents(tmp_path / "new" / name) == contents(tmp_path / "clone" / name)
