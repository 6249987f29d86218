"""The name and version that every stored file carries."""

from collections.abc import Mapping
from dataclasses import dataclass

from data_contracts.errors import InvalidDataError, NewerFormatError


@dataclass(frozen=True)
class Format:
    """A kind of stored file, with the newest version that this release writes and reads."""

    name: str
    version: int

    @property
    def stamp(self) -> dict[str, str]:
        return {"format": f"gadmore.{self.name}", "format_version": str(self.version)}

    def check(self, stamp: Mapping[str, str]) -> None:
        if stamp.get("format") != self.stamp["format"]:
            raise InvalidDataError(f"it is not a gadmore {self.name} file")
        version = int(stamp["format_version"])
        if version > self.version:
            raise NewerFormatError(
                f"it has {self.name} format {version}, and this release reads up to "
                f"{self.version}; upgrade gadmore"
            )
