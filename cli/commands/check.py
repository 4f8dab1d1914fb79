"""Check level files, or all those of a project's folder. No Blender is needed."""

import json
from argparse import ArgumentParser, Namespace

from ...core.checks.rule import ERROR, WARNING
from ...core.checks.running import tally
from ...core.values import Values
from ...core.wording import counted
from ...exporters.project.checking import UNREADABLE, FileProblem, check_paths
from ..paths import ExpandedPaths, shown_path
from ..reporting import DONE, NOT_DONE, WRONG_CALL


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", action=ExpandedPaths, help="a level file, or a project's folder"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object, for tools")


def run(arguments: Namespace) -> int:
    report = check_paths(arguments.paths)
    problems = [found.problem for found in report.problems]
    errors = sum(problem.severity == ERROR for problem in problems)
    if arguments.json:
        warnings = sum(problem.severity == WARNING for problem in problems)
        counts = {"levels": len(report.checked), "errors": errors, "warnings": warnings}
        if notes := len(problems) - errors - warnings:
            counts["notes"] = notes
        print(json.dumps(counts | {"problems": [_as_data(found) for found in report.problems]}, indent=2))
    else:
        for found in report.problems:
            place = f"{shown_path(found.file)}:{found.line}" if found.line else shown_path(found.file)
            print(f"{place}: {found.problem.severity}: {found.problem.message} [{found.problem.code}]")
        count = len(report.checked)
        print(f"{tally(problems)} in {counted(count, 'level')}")
    if any(problem.code == UNREADABLE for problem in problems):
        return WRONG_CALL
    return NOT_DONE if errors else DONE


def _as_data(found: FileProblem) -> Values:
    problem, finding = found.problem, found.problem.finding
    return {
        "code": problem.code,
        "severity": problem.severity,
        "message": problem.message,
        "file": shown_path(found.file),
        "line": found.line,
        "level": finding.level,
        "entity": finding.entity_id,
    }
