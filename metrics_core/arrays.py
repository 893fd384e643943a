"""The array types that the library passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Times: TypeAlias = NDArray[np.datetime64]

# One number, or an array of them. The same formulas serve both, and a union would make every
# caller narrow what it already knows.
Numbers: TypeAlias = Any
