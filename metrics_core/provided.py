"""What a `Decision` offers but only a higher layer can compute.

The package's `__init__`, which knows every layer, fills these in, so no layer imports upwards.
"""

from collections.abc import Callable
from typing import Any

operating_point: Callable[[Any], dict[str, Any]]
flat_metrics: Callable[[Any], dict[str, float]]
