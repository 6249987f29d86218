"""A digest of the code behind some work, so that an edit redoes that work and no other."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import gadmore_core

_ROOT = Path(gadmore_core.__file__).parent.parent
# The other imports of a flow's module decide where and when work runs, and not what it gives.
_FOLLOWED = ("gadmore_core.", "data_contracts.")
# The registry only names the methods, so adding one must not retrain all the others.
_REGISTRY = "gadmore_core.methods.registry"


@cache
def code_digest(*modules: str) -> str:
    """A digest of some modules and of all that they import from the core and the contracts.

    Comments and layout play no part in it.

    Args:
        modules: Dotted names, in any order.
    """
    digests: dict[str, str] = {}
    pending, seen = set(modules), {_REGISTRY}
    while pending:
        seen.add(name := pending.pop())
        if path := _file_of(name):
            digests[name], imports = _parsed(path.read_bytes())
            pending |= imports - seen
    return hashlib.sha256(repr(sorted(digests.items())).encode()).hexdigest()[:16]


@cache  # Most methods share most of their modules.
def _parsed(source: bytes) -> tuple[str, frozenset[str]]:
    tree = ast.parse(source)
    followed = frozenset(name for name in _imports(tree) if name.startswith(_FOLLOWED))
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), followed


def _file_of(module: str) -> Path | None:
    base = _ROOT.joinpath(*module.split("."))
    candidates = (base / "__init__.py", base.with_suffix(".py"))
    return next((path for path in candidates if path.is_file()), None)


def _imports(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield node.module
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):  # An expression cannot hold an import.
            yield from _imports(child)
