"""A distance that needs no model, for tests of everything around the model."""

import numpy as np
import pytest


def unshared_words(_, said, heard):
    pairs = ((set(a.split()), set(b.split())) for a, b in zip(said, heard, strict=True))
    return np.array([len(a ^ b) / len(a | b) for a, b in pairs])


@pytest.fixture(autouse=True, scope="module")
def stand_in_model():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("attrib.metrics.embedding.cosine_distances", unshared_words)
        yield
