import time

import numpy as np
import pytest

from tunegraph.recommender.kernels.running import blocks_of, kernel, workers


@pytest.mark.parametrize("costs", [[], [0, 0], [1] * 10, [50, 1, 1, 50, 0]])
def test_blocks_cover_each_row_once(costs):
    rows = range(len(costs))
    assert [row for block in blocks_of(np.array(costs), 3) for row in rows[block]] == list(rows)


def test_a_kernel_runs_where_it_cannot_be_cached():
    # A function without a source file has no place for a cache, as in a read-only installation.
    assert kernel(eval("lambda number: number + 1"))(1) == 2


def test_an_interrupt_drops_the_waiting_blocks():
    started = []

    def work(block):
        started.append(block)
        if block.start == 0:
            raise KeyboardInterrupt
        time.sleep(0.01)

    with pytest.raises(KeyboardInterrupt), workers(2) as spread:
        spread(work, blocks_of(np.ones(1000), 1))
    assert len(started) < 900
