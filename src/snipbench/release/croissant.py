"""Croissant 1.0 metadata for the Parquet files."""

from pathlib import Path
from typing import Any

from snipbench.records.files import write_json
from snipbench.records.releases import CANARY, Manifest, file_hash
from snipbench.release.card import has_real_posts
from snipbench.release.parquet import COLUMNS, Configs

_VOCABULARY = "http://mlcommons.org/croissant/"
_TERMS = (
    "citeAs column equivalentProperty extract field fileObject fileProperty fileSet format includes "
    "isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace "
    "samplingRate separator source subField transform"
).split()
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": _VOCABULARY,
    "rai": f"{_VOCABULARY}RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS},
}
_PARQUET = "application/x-parquet"


def write_croissant(folder: Path, manifest: Manifest, configs: Configs) -> None:
    """It has no date or address, which only the publisher knows."""
    is_shared_alike = has_real_posts(manifest) and "own" not in manifest.counts["dataset"]
    files = [_file(folder, "tasks.jsonl", "application/jsonlines")]
    files += [_file(folder, name, _PARQUET) for splits in configs.values() for name in splits.values()]
    tables = {
        "@type": "cr:FileSet",
        "@id": "tables",
        "encodingFormat": _PARQUET,
        "includes": "data/*/*.parquet",
    }
    tasks = {
        "@type": "cr:RecordSet",
        "@id": "tasks",
        "name": "tasks",
        "key": {"@id": "tasks/id"},
        "field": list(map(_field, COLUMNS)),
    }
    metadata = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": f"{_VOCABULARY}1.0",
        "name": manifest.name,
        "identifier": manifest.id,
        "description": f"An execution-based benchmark for code generation, built by snipbench. {CANARY}",
        "license": "https://creativecommons.org/licenses/by-sa/4.0/" if is_shared_alike else "See README.md",
        "inLanguage": list(configs),
        "distribution": [*files, tables] if configs else files,
        "recordSet": [tasks] if configs else [],
    }
    write_json(folder / "croissant.json", metadata)


def _file(folder: Path, name: str, encoding: str) -> dict[str, str]:
    return {
        "@type": "cr:FileObject",
        "@id": name,
        "name": name,
        "contentUrl": name,
        "encodingFormat": encoding,
        "sha256": file_hash(folder / name),
    }


def _field(column: str) -> dict[str, Any]:
    kind, description = COLUMNS[column]
    return {
        "@type": "cr:Field",
        "@id": f"tasks/{column}",
        "name": column,
        "description": description + (", as JSON" if kind == "json" else ""),
        "dataType": "sc:Text",
        **({"repeated": True} if kind == "texts" else {}),
        "source": {"fileSet": {"@id": "tables"}, "extract": {"column": column}},
    }
