"""Builds, tries and tests Levelsmith. Run `python dev.py --help`; it needs nothing but Python."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Levelsmith needs Python 3.11 or later")

    from devtools.commands import main

    sys.exit(main(sys.argv[1:]))
