"""`python -m levelsmith.cli`, which is how git runs it whatever the PATH of the program that runs git."""

import sys

from . import main

sys.exit(main())
