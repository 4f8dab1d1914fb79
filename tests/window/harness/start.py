"""Blender's start-up script: makes tests/ importable, with pytest's detailed assertions, and starts the runner."""

import ast
import importlib
import sys
import types
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path

TESTS = Path(__file__).resolve().parents[2]


class AssertionRewriter(SourceFileLoader):
    def get_code(self, fullname):
        from _pytest.assertion.rewrite import rewrite_asserts

        source = self.get_data(self.path)
        tree = ast.parse(source, self.path)
        rewrite_asserts(tree, source, self.path)
        return compile(tree, self.path, "exec", dont_inherit=True)


sys.path.append(sys.argv[-1])  # the folder with pytest
sys.modules["tests"] = types.ModuleType("tests")
sys.modules["tests"].__path__ = [str(TESTS)]
sys.path_importer_cache[str(TESTS / "window")] = FileFinder(str(TESTS / "window"), (AssertionRewriter, [".py"]))

importlib.import_module("tests.window.harness.runner").start()
