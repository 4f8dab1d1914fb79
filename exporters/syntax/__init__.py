"""JSON, SJSON and YAML as text: read it, write it, and change it without disturbing the rest.

Formats map keys; this package keeps text. A reader turns text into plain data and a tree of spans, for JSON in
`core/parsing`. To save, `patcher` walks that tree beside the new data: `pairing` says which old entry each new one
stems from, `gaps` mends the commas and comments between them, and `imitation` has `writer` make what is new look like
its neighbours. A map that changes its place is traced too, and takes its text along.
"""

from .document import Document
from .syntaxes import JSON, SJSON, YAML, YAML_DOCUMENTS, Syntax
from .templates import Presented
from .values import TAG, Edited, Inline, Real

__all__ = [
    "JSON",
    "SJSON",
    "TAG",
    "YAML",
    "YAML_DOCUMENTS",
    "Document",
    "Edited",
    "Inline",
    "Presented",
    "Real",
    "Syntax",
]
