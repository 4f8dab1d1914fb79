"""`[checks]`: how seriously the project takes each check."""

from dataclasses import dataclass
from typing import Self

from ..project import Project, Section
from ..tables import Table


@dataclass(frozen=True)
class Severities(Section):
    by_code: dict[str, str]

    @classmethod
    def read(cls, root: Table, project: Project) -> Self:
        from ..checks.rule import SEVERITIES, all_rules  # Not at the top, because the checks import this module.

        table = root.table("checks")
        by_code = {code: table.choice(code, rule.severity, SEVERITIES) for code, rule in all_rules().items()}
        table.finish()
        return cls(by_code)
