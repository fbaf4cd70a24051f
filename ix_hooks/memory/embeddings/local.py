"""Embeddings from an ONNX model on this machine: the `embed` extra.

`IX_EMBEDDING_MODEL` names a model on Hugging Face, or an absolute folder. It needs `tokenizer.json`, and
`model_quantized.onnx` or `model.onnx` beside that or in `onnx/`. A model is mean-pooled unless it has a
`sentence_embedding` output, and gets no `query:` prefix. Each prompt loads it anew.
"""

import os
from collections.abc import Callable

from ix_hooks.core import settings
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs, processes
from ix_hooks.core.threads import Future
from ix_hooks.memory.embeddings.embedder import Embedder, Vector, unit

MODEL = "Xenova/all-MiniLM-L6-v2"
_TOKENIZER = "tokenizer.json"
# The quantised weights are a quarter of the size, and more than twice as fast.
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_MAX_TOKENS = 256


class LocalModel(Embedder):
    def __init__(self) -> None:
        self._name = os.path.expanduser(settings.EMBEDDING_MODEL.value() or MODEL)
        self.model = self.setup = f"local {self._name}"
        # Where the download went. Asking huggingface_hub would cost a hook more than the model does.
        self._pointer = os.path.join(dirs.location("cache"), "models", dirs.file_name_for(self._name))
        self._encode: Callable[[str], Vector] | None = None
        # Both libraries report to their makers unless they are told not to before they load.
        os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

    def embed(self, texts: list[str], retry_refusals: bool = True) -> list[Vector]:
        self._encode = self._encode or self._load(may_download=True, threads=max(1, processes.cores() // 2))
        # One at a time: padding is wasted work, and a quantised vector would depend on its batch.
        return [self._encode(text) for text in texts]

    def embed_query(self, text: str, seconds: float, is_hook: bool) -> Vector:
        def work() -> Vector:
            return self._load(may_download=False, threads=1)(text)

        try:
            # A command waits, because an orderly exit would pull the runtime from under its thread.
            if not is_hook:
                return work()
            return Future(work).result(seconds)
        except TimeoutError:
            remedy = f"Raise {settings.EMBEDDING_TIMEOUT.name}"
            raise IxError(f"{self._name} took more than {seconds:g} s", remedy) from None

    def _load(self, may_download: bool, threads: int) -> Callable[[str], Vector]:
        try:
            return _encoder(self._folder(may_download), threads)
        except ImportError as error:
            missing = error.name or "more packages"
            raise IxError(f"a local model needs {missing}", "Install ix-hooks[embed]") from None
        except IxError:
            raise
        except Exception as error:  # these libraries' errors have no common base
            raise IxError(
                f"cannot load {self._name} ({type(error).__name__})",
                "Check the network, and that "
                f"{settings.EMBEDDING_MODEL.name} is an ONNX embedding model's name or absolute folder",
            ) from None

    def _folder(self, may_download: bool) -> str:
        # Never a relative folder, which a repository could supply.
        if os.path.isabs(self._name):
            if not _weights_in(self._name):
                raise IxError(f"{self._name} holds no model", f"Put {_TOKENIZER} and model.onnx there")
            return self._name
        if (folder := dirs.read_text(self._pointer)) and _weights_in(folder):
            return folder
        if not may_download:
            raise IxError(f"{self._name} is not downloaded", "Run: ix-hooks memory reindex")
        folder = _download(self._name)
        dirs.write_whole(self._pointer, os.fsencode(folder))
        return folder


def _weights_in(folder: str) -> str:
    if not os.path.isfile(os.path.join(folder, _TOKENIZER)):
        return ""
    paths = (os.path.join(folder, name) for name in _WEIGHTS)
    return next(filter(os.path.isfile, paths), "")


def _download(name: str) -> str:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    for weights in _WEIGHTS:
        try:
            hf_hub_download(name, weights)
        except EntryNotFoundError:
            continue
        return os.path.dirname(hf_hub_download(name, _TOKENIZER))
    raise FileNotFoundError(name)


def _encoder(folder: str, threads: int) -> Callable[[str], Vector]:
    import numpy
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(os.path.join(folder, _TOKENIZER)).compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4
    session = onnxruntime.InferenceSession(_weights_in(folder), options, providers=["CPUExecutionProvider"])
    inputs = [given.name for given in session.get_inputs()]
    outputs = [given.name for given in session.get_outputs()]
    output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

    def encode(text: str) -> Vector:
        tokens = tokenizer.encode(text, padding=None, truncation=Truncation(_MAX_TOKENS))
        ids = numpy.array([tokens.ids], dtype=numpy.int64)
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states = session.run([output], {name: feed[name] for name in inputs})[0][0]
        if states.ndim == 2:  # one for each token
            states = states.mean(axis=0)
        return unit(states.tolist())

    encode("")  # a model of another kind fails here, where it is explained
    return encode
