"""The import rules compare siblings. This also sees a cycle through a package's `__init__`."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def imported_by(path, modules):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in modules else node.module


def test_no_module_imports_itself_by_any_route():
    paths = [path for top in ("bot", "model", "storage") for path in (ROOT / top).rglob("*.py")]
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in paths
    }
    imports = {name: set(imported_by(path, modules)) for name, path in modules.items()}
    order = list(TopologicalSorter(imports).static_order())  # raises CycleError
    assert order.index("bot.chat.responding") < order.index("bot.chat.client")
