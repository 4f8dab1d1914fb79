"""Work out the layout of an engine's scene files, and write it into the project file."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields, replace
from pathlib import Path

from ...core.geometry.numbers import is_positive
from ...core.geometry.rotations import EULER_ORDERS
from ...core.geometry.space import HANDEDNESS, UP_AXES
from ...core.project_file.loading import find_project_file
from ...exporters import detection
from ..paths import ExpandedPaths
from ..reporting import DONE, CallError, blaming_the_call


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", action=ExpandedPaths, help="a scene in JSON or YAML")
    parser.add_argument("--name", default="", help="what to call the layout")
    parser.add_argument("--up", choices=UP_AXES, help="the axis that points up")
    parser.add_argument("--handedness", choices=HANDEDNESS)
    parser.add_argument("--units-per-meter", metavar="N", type=_positive, help="100 for centimetres")
    parser.add_argument("--angles", choices=("degrees", "radians"))
    parser.add_argument("--euler-order", choices=EULER_ORDERS, help="the axes in the order that they are applied")


def run(arguments: Namespace) -> int:
    found = detection.detect(arguments.files)
    given = {it.name: value for it in fields(found.choices) if (value := getattr(arguments, it.name))}
    choices = replace(found.choices, **given)
    file = find_project_file(arguments.files[0]) or find_project_file(Path())
    with blaming_the_call():
        outcome = detection.planned(found, file.parent if file else Path.cwd(), choices, arguments.name)
    if given and not outcome.is_new_layout:
        raise CallError(f"{file} has the layout [formats.{outcome.name}] for these files. Change or remove it there")
    file = detection.save(outcome)
    if not outcome.is_new_layout:
        print(f"{file} reads these files already, with [formats.{outcome.name}]. Any new components were added")
        return DONE
    for title, lines in (
        ("Found", detection.found_lines(found, outcome)),
        ("Assumed", detection.assumed_lines(found, choices)),
    ):
        print(f"{title}:")
        for line in dict.fromkeys(lines):
            print(f"  {line}")
    print(f"wrote [formats.{outcome.name}] to {file}. If an assumption is wrong, change it there")
    return DONE


def _positive(text: str) -> float:
    number = float(text) if text.replace(".", "", 1).isdecimal() else math.nan
    if not is_positive(number):
        raise ArgumentTypeError(f'"{text}" is not a number above 0')
    return int(number) if number.is_integer() else number
