"""The two scikit-learn models of a ranker. Serving needs neither this module nor scikit-learn."""

import warnings

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from tunegraph.graph.arrays import Floats, Mask
from tunegraph.recommender.kernels.blas import serial_blas
from tunegraph.recommender.scorers.trees import Trees

_HIDDEN_UNITS = 48
_SCHEDULE = ((10, 0.005), (2, 0.0005))
"""The network's passes over the examples, each with its learning rate."""


def network(inputs: Floats, labels: Mask, seed: int) -> tuple[list[Floats], list[Floats]]:
    """The weights and the biases of a network with one hidden layer."""
    batch = int(np.clip(len(inputs) // 150, 64, 2_048))
    model = MLPClassifier(
        (_HIDDEN_UNITS,), alpha=0.3, batch_size=batch, warm_start=True, random_state=seed
    )
    with warnings.catch_warnings(), serial_blas:
        # A fixed number of passes is part of the regularisation, so it never converges.
        warnings.simplefilter("ignore", ConvergenceWarning)
        # scikit-learn would take Ctrl-C for a wish to keep a half-trained network.
        warnings.filterwarnings("error", "Training interrupted")
        try:
            for passes, rate in _SCHEDULE:
                model.set_params(max_iter=passes, learning_rate_init=rate).fit(inputs, labels)
        except UserWarning:
            raise KeyboardInterrupt from None
    return list(model.coefs_), list(model.intercepts_)


def boosted_trees(table: Floats, labels: Mask, seed: int) -> Trees:
    trees = HistGradientBoostingClassifier(
        learning_rate=0.15,
        max_iter=50,
        max_leaf_nodes=16,
        min_samples_leaf=int(np.clip(len(table) // 1_000, 20, 200)),
        l2_regularization=10,
        max_bins=63,
        early_stopping=False,
        random_state=seed,
    )
    # Its threads spin while they wait, which stalls them all whenever the server takes a core.
    with threadpool_limits(1, "openmp"):
        return Trees.of(trees.fit(table, labels))
