"""The vector width that this processor does not use gives right lines too."""

import json
import os
import subprocess
import sys

import numpy as np
from oracle import exact_line, nearest

from leastline.kernels.loading import processor

FITS = """
import json, sys, numpy as np, leastline as ll
x, y = np.load(sys.argv[1])
lines = {
    "one": ll.fit(x, y),
    "groups": ll.fit_groups(x, y, np.arange(len(x)) % 19),
    "series": ll.fit_along(x.reshape(-1, 19), y.reshape(-1, 19)),
    "windows": ll.fit_rolling(x, y, 37),
}
print(json.dumps({k: np.ravel(f.slope).tolist() for k, f in lines.items()}))
"""


def test_the_other_width_keeps_the_promises(tmp_path):
    rng = np.random.default_rng(19)
    x = 1.7e9 + rng.uniform(0, 100, 19 * 71)
    y = 3 * x + rng.normal(size=len(x))
    np.save(path := tmp_path / "rows.npy", [x, y])
    other = {"LEASTLINE_LANES": "4" if processor().lanes == 8 else "8"}
    environment = os.environ | other | {"LEASTLINE_KERNELS": "always"}
    command = [sys.executable, "-c", FITS, path]
    found = json.loads(subprocess.check_output(command, env=environment))

    def slope(rows):
        return nearest(exact_line(x[rows], y[rows])["slope"])

    assert found["one"] == [slope(slice(None))]
    strided = [slope(slice(first, None, 19)) for first in range(19)]
    windows = [slope(slice(end - 37, end)) for end in range(37, len(x) + 1)]
    for values, expected in (
        (found["groups"], strided),
        (found["series"], strided),
        (found["windows"][36:], windows),
    ):
        np.testing.assert_array_max_ulp(np.array(values), np.array(expected), 4)
