"""A digest of the code behind one method, so that editing it redoes its work and no other's."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import gadmore_core

_ROOT = Path(gadmore_core.__file__).parent.parent


@cache
def code_digest(module: str) -> str:
    """Of a module and all that it imports from the core, whatever their comments and layout."""
    trees: dict[str, str] = {}
    pending = [module]
    while pending:
        name = pending.pop()
        if name not in trees and (path := _file_of(name)):
            trees[name], imports = _parsed(path.read_bytes())
            pending += imports
    return hashlib.sha256(repr(sorted(trees.items())).encode()).hexdigest()[:16]


@cache  # most methods share most of their modules
def _parsed(source: bytes) -> tuple[str, list[str]]:
    tree = ast.parse(source)
    return ast.dump(tree), list(_imports(tree))


def _file_of(module: str) -> Path | None:
    base = _ROOT.joinpath(*module.split("."))
    candidates = (base / "__init__.py", base.with_suffix(".py"))
    found = (path for path in candidates if path.is_file())
    return next(found, None) if module.startswith("gadmore_core.") else None


def _imports(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
