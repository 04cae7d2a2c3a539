"""How close a translation's meaning is to its intent's, by multilingual sentence embeddings."""

from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from snipbench.errors import SnipbenchError
from snipbench.pipeline.cache import Cache
from snipbench.pipeline.progress import track
from snipbench.records.base import digest
from snipbench.translation.masking import prose
from snipbench.translation.memory import Entry

_BATCH = 128


class Meaning:
    def __init__(self, model: str | None, cache: Cache):
        self._name, self._cache = model, cache
        self.is_on = bool(model and find_spec("sentence_transformers"))

    def measured(self, entries: Sequence[Entry]) -> list[Entry]:
        """The entries with their `similarity`, or as they are without the model or the extra."""
        if not self.is_on:
            return list(entries)
        # Shared code would make any two texts look alike.
        pairs = [(prose(entry.from_text, "X"), prose(entry.text, "X")) for entry in entries]
        new = [pair for pair in dict.fromkeys(pairs) if self._cache.get(digest(self._name, pair)) is None]
        batches = [new[start : start + _BATCH] for start in range(0, len(new), _BATCH)]
        for batch in track(batches, "meaning, in batches", len(batches)):
            for pair, similarity in zip(batch, self._similarities(batch), strict=True):
                self._cache.put(digest(self._name, pair), f"{similarity:.3f}")
        return [
            entry.model_copy(update={"similarity": float(self._cache.get(digest(self._name, pair)) or 0)})
            for entry, pair in zip(entries, pairs, strict=True)
        ]

    def _similarities(self, pairs: list[tuple[str, str]]) -> list[float]:
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))
        vectors = self._model.encode(texts, normalize_embeddings=True, show_progress_bar=False)
        by_text = dict(zip(texts, vectors, strict=True))
        return [float(by_text[intent] @ by_text[translation]) for intent, translation in pairs]

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer

        try:
            return SentenceTransformer(self._name)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise SnipbenchError(
                f"The model {self._name} cannot be loaded ({cause}). "
                "In params.yaml, correct `translate.meaning_model` or set it to null."
            ) from None
