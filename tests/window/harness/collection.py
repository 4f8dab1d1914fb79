"""Finds the scenarios in a file without importing it, since only Blender can do that."""

import ast
import inspect
import types

import pytest


class ScenarioFile(pytest.Module):
    """Shows pytest a module with a stand-in for each scenario, so that marks, -k and reports work as usual."""

    def _getobj(self):
        name = ".".join(self.path.relative_to(self.config.rootpath).with_suffix("").parts)
        module = types.ModuleType(name)
        body = ast.parse(self.path.read_bytes(), self.path).body
        functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
        only_pictures = self.config.getoption("--docs-images")
        for node in functions.values():
            if node.name.startswith("test_") and (not only_pictures or _takes_a_picture(node, functions)):
                setattr(module, node.name, _stand_in(name, node, str(self.path)))
        return module


def _takes_a_picture(definition, functions):
    """Tell whether a function, or another of its file that it uses, takes a picture for the manual."""
    others = {name: it for name, it in functions.items() if it is not definition}
    return any(
        (isinstance(node, ast.keyword) and node.arg == "docs")
        or (isinstance(node, ast.Name) and node.id in others and _takes_a_picture(others[node.id], others))
        for node in ast.walk(definition)
    )


def _stand_in(module_name, definition, filename):
    def scenario(blender_window, **arguments):
        blender_window.run(module_name, definition.name, arguments)

    # The scenario's first parameter is the driver. The others come from `parametrize`.
    names = ["blender_window", *(parameter.arg for parameter in definition.args.args[1:])]
    scenario.__signature__ = inspect.Signature([inspect.Parameter(n, inspect.Parameter.KEYWORD_ONLY) for n in names])
    scenario.__module__ = module_name
    scenario.__code__ = scenario.__code__.replace(co_filename=filename, co_firstlineno=definition.lineno)
    for decorator in reversed(definition.decorator_list):
        mark = eval(compile(ast.Expression(decorator), filename, "eval"), {"pytest": pytest})
        scenario = mark(scenario)
    return scenario
