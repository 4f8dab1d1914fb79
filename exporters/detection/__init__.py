"""Works out the layout of an engine's scene files from their structure and from words that engines share.

`containers` finds the lists of entities, and each becomes a `Survey` of its entries. `lists` runs the steps that derive
the layout's keys from a survey, `detecting` guesses the axes and units, and `saving` writes the result.
"""

from .detecting import NOTHING_TURNED, Choices, Detection, detect
from .report import assumed_lines, found_lines
from .saving import Outcome, planned, save

__all__ = [
    "NOTHING_TURNED",
    "Choices",
    "Detection",
    "Outcome",
    "assumed_lines",
    "detect",
    "found_lines",
    "planned",
    "save",
]
