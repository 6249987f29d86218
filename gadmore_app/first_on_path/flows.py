"""Python finds this as `flows` in gadmore's own processes, which put this folder first on the path.

Our `flows/` has no `__init__.py`, so that it never hides a user's folder of that name. Theirs could
then hide ours. This module makes Python search our folder first, and theirs after it.
"""

from pathlib import Path
from pkgutil import extend_path

__path__ = extend_path([str(Path(__file__).parents[2] / "flows")], __name__)
