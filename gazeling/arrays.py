"""Names for the kinds of array that pass between the steps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Texts = NDArray[np.object_]
Table = dict[str, NDArray[Any]]  # columns by name; NaN is a missing value
Picture = NDArray[Any]  # grey, 8 bits; `Any` because OpenCV's annotations never promise a type
