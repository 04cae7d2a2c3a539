"""A chat model behind an OpenAI-compatible endpoint."""

from collections.abc import Iterator

from snipbench.pipeline.model_client import ModelClient
from snipbench.translation.languages import Languages

_INSTRUCTION = (
    "The user's message describes a Python programming task in {source}. Translate it into {target}, in the "
    "terms that programmers use. Do not solve or answer it. VAR0, VAR1 and so on stand for code: keep each "
    "one exactly as it is. Reply with the translation alone, on one line."
)


class Endpoint:
    def __init__(self, client: ModelClient, languages: Languages):
        self._client, self._languages = client, languages

    def name(self, source: str, target: str) -> str | None:
        return self._client.name

    def translate(self, texts: list[str], source: str, target: str) -> Iterator[str]:
        """One call for each text, several at once, so that no reply can be matched to the wrong intent."""
        names = {"source": self._languages[source].name, "target": self._languages[target].name}
        system = {"role": "system", "content": _INSTRUCTION.format(**names)}
        calls = (
            {"messages": [system, {"role": "user", "content": text}], "temperature": 0} for text in texts
        )
        for choices in self._client.replies(calls):
            # Some servers leave a model's reasoning in its reply.
            yield choices[0].rpartition("</think>")[2]
