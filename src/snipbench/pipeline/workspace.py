"""Where things are in a workspace."""

from dataclasses import dataclass
from pathlib import Path

import snipbench

STAGES = ("collect", "extract", "wrap", "annotate", "translate", "author", "validate", "release")


@dataclass(frozen=True)
class Workspace:
    root: Path

    @property
    def params(self) -> Path:
        return self.root / "params.yaml"

    @property
    def annotation(self) -> Path:
        return self.root / "annotation"

    @property
    def sources(self) -> Path:
        return self.root / "dataset" / "sources"

    @property
    def release(self) -> Path:
        return self.root / "dataset" / "release"

    @property
    def state(self) -> Path:
        """Caches and facts about this machine. Safe to delete."""
        return self.root / ".snipbench"

    @property
    def sandbox_record(self) -> Path:
        return self.state / "sandbox.json"

    def script(self, stage: str) -> Path:
        return self.root / "stages" / f"{stage}.py"

    def interim(self, stage: str) -> Path:
        return self.root / "dataset" / "interim" / stage

    def metrics(self, stage: str) -> Path:
        return self.root / "dataset" / "metrics" / f"{stage}.json"


def template() -> Workspace:
    """The workspace that `init` copies: inside the wheel, or else the checkout itself."""
    package = Path(snipbench.__file__).parent
    return Workspace(package / "template" if (package / "template").is_dir() else package.parents[1])
