"""Tells a file's language from its titles or intents, and the site from the language."""

import re
import unicodedata
from collections import Counter

from snipbench.pipeline.progress import warn

LANGUAGES = ("en", "es", "ja", "ru", "pt")
TITLES_TO_VOTE = 500

# Function words, and the words that short intents about code are made of. A word may be in two lists.
_COMMON_WORDS = {
    "en": """the of to in from with and or is are how what why which when can does an all each every into by
        for on at as that it its not if get find convert create remove delete sort check using between list
        dictionary value values file number first last two without""",
    "es": """el la los las un una unos unas de del al en con por para que qué como cómo cuál es son y sin
        se su sus lo entre desde cada todos todas dos puedo hacer obtener convertir crear eliminar ordenar
        buscar contar sumar leer escribir imprimir mostrar calcular añadir agregar separar comprobar
        lista listas cadena diccionario archivo fichero valor valores elemento elementos número números
        entero fecha columna fila función arreglo usando""",
    "pt": """um uma uns umas de da das dos na nas em com por para que como qual é são sem se seu sua ao não
        entre cada todos todas dois duas posso fazer obter converter criar remover ordenar buscar contar somar
        ler escrever imprimir mostrar calcular adicionar separar lista listas dicionário arquivo valor valores
        elemento elementos número números inteiro coluna linha função erro usando""",
}
_WORDS = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
# Writers of every language use English terms, so a letter that English lacks says more than a word.
_MARKS = {
    "es": (re.compile(r"[¿¡ñ]|ción\b"), 2),
    "pt": (re.compile(r"[ãõçê]"), 2),
    "ru": (re.compile(r"[а-яё]+"), 3),
    "ja": (re.compile(r"[\u3040-\u30ff]|[\u4e00-\u9fff]{1,2}"), 2),
}
_CODE = re.compile(r"`[^`]*`")
_QUOTED = re.compile(r""""[^"]*"|(?<![a-z])'[^']*'""")
_WORD = re.compile(r"(?<![\w.])\w+(?![\w(])")
_TEXT_LIMIT = 1000


def site_of(language: str) -> str:
    return "stackoverflow" if language == "en" else f"{language}.stackoverflow"


class LanguageVote:
    """Each text votes for its likeliest language, or abstains."""

    def __init__(self) -> None:
        self.texts = 0
        self._votes: Counter[str] = Counter()
        self._evidence: Counter[str] = Counter()

    def add(self, text: str) -> None:
        evidence = _evidence(text)
        (best, most), (_, second) = evidence.most_common(2)
        if most > second:
            self._votes[best] += 1
        self._evidence.update(evidence)
        self.texts += 1

    def decide(self, file: str) -> str:
        """The majority's language; English where nothing tells."""
        winner = max(LANGUAGES, key=lambda language: (self._votes[language], self._evidence[language]))
        others = self._votes.total() - self._votes[winner]
        if others >= max(3, self._votes.total() / 5):
            warn(
                f"{file} is read as `{winner}`, but {others} of {self.texts} rows seem to be in another "
                "language. Keep each language in a file of its own."
            )
        return winner


def _evidence(text: str) -> Counter[str]:
    prose = _CODE.sub(" ", unicodedata.normalize("NFKC", text[:_TEXT_LIMIT]).lower())
    # Quoted text is data, unless it is all there is.
    if _WORD.search(unquoted := _QUOTED.sub(" ", prose)):
        prose = unquoted
    words = _WORD.findall(prose)
    evidence = Counter({language: sum(word in known for word in words) for language, known in _WORDS.items()})
    for language, (mark, weight) in _MARKS.items():
        evidence[language] += weight * len(mark.findall(prose))
    return evidence
