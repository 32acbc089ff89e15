"""The ways of solving the readers' equations, against dense algebra."""

import numpy as np
import pytest
from scipy import sparse

from benchmarks.readers_panels import Panel, World
from scholarship_audit.stats.factors import Blocks, Bordered, Chained, Downdated

WORLDS = {
    "few": World(files=20, readers=5),
    "at random": World(files=300, readers=200),
    "panels": World(files=400, readers=200, fields=40),
    "linked panels": World(files=400, readers=200, fields=20, bridges=1),
    "few files": World(files=30, readers=150, reviews=12),
}


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_all_agree_with_the_dense_inverse(world):
    panel = Panel(world, 0)
    part = sparse.csr_array((np.full(len(panel.file), world.reviews**-0.5), (panel.file, panel.reader)))
    diagonal = 0.5 + np.bincount(panel.reader)
    matrix = (sparse.diags_array(diagonal) - part.T @ part).tocsr()
    inverse = np.linalg.inv(matrix.toarray())
    sides = panel.rng.normal(size=(len(diagonal), 2))
    hubs = np.arange(len(diagonal)) % 7 == 2
    bordered = Bordered(matrix, Blocks.of(matrix[~hubs][:, ~hubs]), hubs)
    for factored in (Chained(matrix, Blocks.of(matrix)), bordered, Downdated(diagonal, part)):
        assert factored.log_determinant == pytest.approx(-np.linalg.slogdet(inverse)[1])
        assert factored.solve(sides) == pytest.approx(inverse @ sides)
        assert factored.inverse_diagonal() == pytest.approx(np.diag(inverse))
