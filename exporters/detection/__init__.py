"""Works out the layout of an engine's scene files from their structure and from words that engines share.

`containers` finds the lists of entities. Each becomes a `Survey` of its entries, from which `transforms`, `references`,
`models` and `kinds` each derive some keys of the layout, and `space` the axes and units. `saving` writes the result.
"""

from .detecting import Choices, Detection, detect
from .report import assumed_lines, found_lines
from .saving import Outcome, planned, save

__all__ = ["Choices", "Detection", "Outcome", "assumed_lines", "detect", "found_lines", "planned", "save"]
