"""The command line of dev.py."""

import argparse
import sys

from . import bench, demo, environments, extension, jobs, lint, suites
from .folders import ROOT
from .process import DevError
from .requirements import BPY_PYTHONS, DEBIAN_RELEASES

CHECKS = ["lint", *suites.NAMES]
WINDOWS = ["own", *DEBIAN_RELEASES]


def main(argv: list[str]) -> int:
    split = argv.index("--") if "--" in argv else len(argv)
    options = _parser().parse_args(argv[:split], argparse.Namespace(pytest_arguments=argv[split + 1 :]))
    try:
        return int(options.run(options))
    except DevError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dev.py", description="Build, try and test Levelsmith.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("demo", help="open the example in Blender, or export a level without one")
    command.add_argument("--headless", action="store_true", help="use the bpy wheel even if Blender is there")
    command.set_defaults(run=lambda options: demo.show(headless=options.headless))

    command = commands.add_parser("build", help="write the extension's zip to dist/")
    command.set_defaults(run=_build)

    command = commands.add_parser("lint", help="run ruff and mypy")
    command.add_argument("--fix", action="store_true", help="first let ruff format, and fix what it can")
    command.set_defaults(run=_lint)

    command = commands.add_parser("test", help="run ruff, mypy and the tests", epilog="What follows -- goes to pytest.")
    command.add_argument("checks", nargs="*", metavar="CHECK", help=f"any of {', '.join(CHECKS)} (default: all)")
    command.add_argument("--bpy", nargs="+", choices=[*BPY_PYTHONS, "all"], help="default: one that fits this Python")
    command.add_argument("--window", nargs="+", choices=WINDOWS, default=[], help="Blenders for the window tests")
    command.add_argument("-k", dest="keywords", metavar="EXPRESSION", help="only tests whose names match")
    command.set_defaults(run=_test)

    command = commands.add_parser("screenshots", help="run the window tests, and save their pictures in docs/images")
    command.add_argument("--window", choices=WINDOWS, default="own", help="the Blender to use (default: own)")
    command.add_argument("-k", dest="keywords", metavar="EXPRESSION", help="only tests whose names match")
    command.set_defaults(run=_screenshots)

    command = commands.add_parser("bench", help="measure speed, as ratios within one run")
    command.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(bench.names())} (default: all)")
    command.add_argument("--bpy", choices=BPY_PYTHONS, help="default: one that fits this Python")
    command.add_argument(
        "--window", choices=WINDOWS, help="the Blender for those that draw (default: your own, if any)"
    )
    command.set_defaults(run=lambda options: bench.run_all(options.names, options.bpy, options.window))
    return parser


def _build(_options: argparse.Namespace) -> int:
    print(f"Built {extension.build(extension.default_builder(), ROOT / 'dist')}")
    return 0


def _lint(options: argparse.Namespace) -> int:
    if options.fix:
        for job in lint.fix():
            jobs.run_all([job])  # one at a time, since both write the same files
    return _check(lint.jobs())


def _test(options: argparse.Namespace) -> int:
    if unknown := [name for name in options.checks if name not in CHECKS]:
        raise DevError(f'There is no check "{unknown[0]}". Choose from {", ".join(CHECKS)}, or put -- before a path')
    arguments = _pytest_arguments(options)
    checks = options.checks or (suites.NAMES if arguments else CHECKS)
    wanted = options.bpy or [environments.default_bpy()]
    versions = [version for version in BPY_PYTHONS if version in wanted or "all" in wanted]
    tests = suites.jobs(suites.Selection(checks, versions, options.window, arguments))
    return _check([*tests, *(lint.jobs() if "lint" in checks else [])])


def _screenshots(options: argparse.Namespace) -> int:
    arguments = ["--docs-images", *_pytest_arguments(options)]
    return _check(suites.jobs(suites.Selection(["window"], [], [options.window], arguments)))


def _pytest_arguments(options: argparse.Namespace) -> list[str]:
    return [*options.pytest_arguments, *(["-k", options.keywords] if options.keywords else [])]


def _check(chosen: list[jobs.Job]) -> int:
    results = jobs.run_all(chosen)
    if any(result.failed for result in results):
        return 1
    if all(result.status == suites.NO_TESTS_SELECTED for result in results):
        raise DevError("No test was selected")
    return 0
