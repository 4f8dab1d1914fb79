"""Turns what PyYAML says of a text that it refuses into a cause and a way out."""

import re

from ...core.errors import ReadError
from ...core.limits import TOO_DEEP
from ...core.parsing import refusals
from ...core.parsing.pyyaml import yaml
from ...core.parsing.spans import line_at, line_start

_FORBIDDEN = re.compile(r"\A\ufeff|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_TAB_INDENT = re.compile(r"[ -]*\t")


def forbidden_character(text: str) -> ReadError:
    if found := _FORBIDDEN.search(text):
        cause = f"YAML does not allow the invisible character U+{ord(found[0]):04X}. Remove it"
        return ReadError(cause, line_at(text, found.start()))
    escape = re.search(r"\\U|%", text)
    return ReadError("An escape stands for no character", line_at(text, escape.start() if escape else 0))


def explained(error: yaml.MarkedYAMLError, text: str) -> ReadError:
    position = min(error.problem_mark.index, len(text)) if error.problem_mark else 0
    opening = error.context_mark.index if error.context_mark else position
    problem, context = str(error.problem), str(error.context)
    if _TAB_INDENT.match(text, line_start(text, position)):
        cause = "This line is indented with a tab. YAML allows only spaces there"
    elif "nesting" in problem:  # libyaml looks ahead, and can reach its own limit before we reach ours
        cause = TOO_DEEP
    elif not text[position:].strip():
        cause = refusals.cut_off("a text" if "quoted" in context else "a list or map")
        position = opening if "quoted" in context else len(text.rstrip())
    elif "expected ':'" in problem:
        cause, position = 'This key has no ":" and space after it', opening
    elif "mapping values" in problem:
        cause = 'There is a ":" where no key can be. Check the indentation, or put quotes around text that holds ": "'
    elif "escape" in problem:
        cause = "This backslash means nothing in a text. Write it as \\\\, or use / in a path"
    elif "flow" in context:
        cause = f"A comma or a closing bracket is missing or misplaced after line {line_at(text, opening)}'s bracket"
    elif "block" in context:
        cause = "This line does not fit the ones above it. Check its indentation and its quotes"
    else:
        cause = f"This is not valid YAML ({problem}). Text with special characters needs quotes around it"
    return ReadError(cause, line_at(text, position))
