"""From each classifier's best index to the value of its feature."""

from ..inventory import FEATURE_PREFIX, Inventory
from . import Columns, DetectedPredicates


class FeatureDecoder:
    def __init__(self, inventory: Inventory) -> None:
        self._values = {
            FEATURE_PREFIX + name: values for name, values in inventory.features.items()
        }
        self.outputs = tuple(self._values)

    def decode(self, detected: DetectedPredicates) -> Columns:
        return {
            name: list(map(values.__getitem__, detected.arrays[name].tolist()))
            for name, values in self._values.items()
        }
