"""Sequence-to-sequence models from Hugging Face: M2M100, Marian and T5."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from snipbench.errors import MachineError, SnipbenchError
from snipbench.pipeline.params import TranslateParams
from snipbench.translation.languages import PIVOT, Languages

_BATCH, _BEAMS, _MOST_TOKENS = 16, 4, 256


class HuggingFace:
    def __init__(self, params: TranslateParams, languages: Languages):
        if not all(map(find_spec, ("sentencepiece", "torch", "transformers"))):
            raise MachineError("The hf engine needs its extra. In snipbench's folder: pip install '.[hf]'")
        if not params.hf_model and not params.hf_directions:
            raise SnipbenchError("The hf engine has no model. Set `translate.hf_model` in params.yaml.")
        self._params, self._languages = params, languages
        self._parts: dict[tuple[str, str], Any] = {}

    def name(self, source: str, target: str) -> str | None:
        model = self._model_for(source, target)
        # A folder's path is a fact about this machine.
        return Path(model).resolve().name if model and Path(model).is_dir() else model

    def translate(self, texts: list[str], source: str, target: str) -> Iterator[str]:
        import torch

        name = self._model_for(source, target) or ""
        tokenizer, options = self._part("AutoTokenizer", name), {}
        model = _load("AutoModelForSeq2SeqLM", name).to("cuda" if torch.cuda.is_available() else "cpu")
        if model.config.model_type == "m2m_100":
            tokenizer.src_lang = source
            options["forced_bos_token_id"] = tokenizer.get_lang_id(target)
        elif model.config.model_type != "marian":
            prefix = f"translate {self._languages[source].name} to {self._languages[target].name}: "
            texts = [prefix + text for text in texts]
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            # Cutting a text to fit would pass part of an intent off as the whole.
            fitting = [text for text in batch if len(tokenizer(text).input_ids) <= _MOST_TOKENS]
            made = dict(zip(fitting, _generate(model, tokenizer, fitting, options), strict=True))
            yield from (made.get(text, "") for text in batch)

    def _model_for(self, source: str, target: str) -> str | None:
        if chosen := self._params.hf_directions.get(f"{source}>{target}"):
            return chosen
        name = self._params.hf_model
        return name if name and self._covers(name, source, target) else None

    def _covers(self, name: str, source: str, target: str) -> bool:
        kind = self._part("AutoConfig", name).model_type
        if kind == "m2m_100" and (codes := getattr(self._part("AutoTokenizer", name), "lang_code_to_id", {})):
            return source in codes and target in codes
        if kind == "t5":
            # Its vocabulary is Latin, and it was taught to translate only from and into English.
            is_latin = all(self._languages[code].scripts == ["latin"] for code in (source, target))
            return is_latin and PIVOT in (source, target)
        raise SnipbenchError(
            f"`translate.hf_model` in params.yaml is {name}, which is not an M2M100 or T5 model. "
            "Give a model for one direction, as Marian's are, under `translate.hf_directions`."
        )

    def _part(self, loader: str, name: str) -> Any:
        if (loader, name) not in self._parts:
            self._parts[loader, name] = _load(loader, name)
        return self._parts[loader, name]


def _load(loader: str, name: str) -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    try:
        return getattr(transformers, loader).from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise SnipbenchError(
            f"The model {name} cannot be loaded ({cause}). Check its name in params.yaml, and the network."
        ) from None


def _generate(model: Any, tokenizer: Any, texts: list[str], options: dict[str, int]) -> list[str]:
    if not texts:
        return []
    inputs = tokenizer(texts, return_tensors="pt", padding=True).to(model.device)
    most = min(3 * inputs.input_ids.shape[1] + 10, 2 * _MOST_TOKENS - 2)
    rows = model.generate(**inputs, **options, num_beams=_BEAMS, do_sample=False, max_new_tokens=most)
    # <unk> stays for the checks to find: without it, a letter that the model lacks would just vanish.
    hidden = {*tokenizer.all_special_ids, *options.values()} - {tokenizer.unk_token_id}
    return [tokenizer.decode([token for token in row if token not in hidden]) for row in rows.tolist()]
