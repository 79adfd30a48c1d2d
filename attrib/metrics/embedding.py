"""How far apart two texts are in meaning, by a sentence-transformers model."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from attrib.arrays import Floats
from attrib.errors import InputError, shorten


def cosine_distances(model: str, said: Sequence[str], heard: Sequence[str]) -> Floats:
    """From 0 to 1: no text is further from another than silence is."""
    if not find_spec("sentence_transformers"):
        raise InputError("meaning needs sentence-transformers; run pip install 'attrib[meaning]'")
    with _quietly_on_one_thread():
        vectors = _load(model).encode([*said, *heard], normalize_embeddings=True, show_progress_bar=False)
    distances: Floats = np.clip(1 - (vectors[: len(said)] * vectors[len(said) :]).sum(axis=1), 0, 1)
    return distances


@contextmanager
def _quietly_on_one_thread() -> Iterator[None]:
    """Recordings are shared among forked processes, which hang if torch has started its threads."""
    import torch

    threads, silenced = torch.get_num_threads(), logging.root.manager.disable
    torch.set_num_threads(1)
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(silenced)
        torch.set_num_threads(threads)


@cache
def _load(model: str) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    # A model that is here already is used without asking the hub. Loaders raise errors of many kinds.
    with suppress(Exception):
        return SentenceTransformer(model, device="cpu", trust_remote_code=False, local_files_only=True)
    try:
        return SentenceTransformer(model, device="cpu", trust_remote_code=False)
    except Exception as error:
        cause = shorten(" ".join(str(error).split()), 160)
        raise InputError(
            f"the model {model!r} cannot be loaded ({cause}); connect once to fetch it, "
            "or give --meaning-model the name or folder of a sentence-transformers model"
        ) from error
