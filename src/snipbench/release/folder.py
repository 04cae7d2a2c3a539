"""Writes the release folder, which replaces the last one only when it is whole."""

import shutil
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from snipbench.pipeline.workspace import Workspace
from snipbench.records.base import Rejection, digest
from snipbench.records.decisions import content_hash
from snipbench.records.files import atomic_folder, write_json, write_jsonl, write_text
from snipbench.records.releases import FORMAT, Manifest, file_hash
from snipbench.records.tasks import Task

_UNRELEASED = {"examples", "alternatives", "reviewer_inputs", "struck"}
_FOR_SCORING = ("libraries/*.yaml", "libraries/*.py", "environments/*.yaml", "environments/*.lock")


def write_release(workspace: Workspace, name: str, tasks: list[Task], rejections: list[Rejection]) -> None:
    counts = {
        "rows": {
            "released": len(tasks),
            "merged": sum(len(task.also_from) for task in tasks),
            "rejected": len(rejections),
        },
        "split": _tally(task.split for task in tasks),
        "language": _tally(task.language for task in tasks),
        "dataset": _tally(task.origin.dataset for task in tasks),
        "reason": _tally(rejection.reason for rejection in rejections),
    }
    with atomic_folder(workspace.release) as folder:
        stamped = (task.model_copy(update={"content": content_hash(task)}) for task in tasks)
        write_jsonl(folder / "tasks.jsonl", (task.model_dump(exclude=_UNRELEASED) for task in stamped))
        for source in (path for pattern in _FOR_SCORING for path in workspace.annotation.glob(pattern)):
            (folder / source.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(source, folder / source.parent.name / source.name)
        release_id = digest(_hashes(folder))[:12]
        write_jsonl(folder / "rejected.jsonl", rejections)
        pages = Environment(loader=PackageLoader("snipbench.release", ""), undefined=StrictUndefined)
        card = pages.get_template("README.md.jinja").render(name=name, id=release_id, counts=counts)
        write_text(folder / "README.md", card + "\n")
        manifest = Manifest(format=FORMAT, name=name, id=release_id, counts=counts, files=_hashes(folder))
        write_json(folder / "manifest.json", manifest.model_dump())


def _tally(values: Iterable[str | None]) -> dict[str, int]:
    return dict(sorted(Counter(map(str, values)).items()))


def _hashes(folder: Path) -> dict[str, str]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): file_hash(path) for path in files}
