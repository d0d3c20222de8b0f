"""scikit-learn's trees in a form that is saved without pickle and served without scikit-learn."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tunegraph.graph.arrays import Floats
from tunegraph.recommender.saved import Saved

_THREADED_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Trees(Saved):
    serialised: NDArray[np.uint8]

    @classmethod
    def of(cls, ensemble: Any) -> "Trees":
        """From a fitted random forest or boosted ensemble with one output."""
        import treelite.sklearn

        model = treelite.sklearn.import_model(ensemble)
        return cls(np.frombuffer(model.serialize_bytes(), dtype=np.uint8))

    def predict(self, features: Floats) -> Floats:
        """The raw output for each row: log-odds from a boosted classifier."""
        import treelite.gtil

        if not len(features):
            return np.empty(0, np.float32)
        rows = np.ascontiguousarray(features, dtype=np.float64)
        threads = -1 if len(rows) >= _THREADED_ROWS else 1
        output: Floats = treelite.gtil.predict(self._model, rows, nthread=threads, pred_margin=True)
        return output.reshape(len(rows), -1)[:, -1].astype(np.float32)

    @cached_property
    def _model(self) -> Any:
        import treelite

        return treelite.Model.deserialize_bytes(self.serialised.tobytes())
