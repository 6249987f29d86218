"""The flows' parameters, as Prefect's run form needs them."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator, WithJsonSchema

from flows.datasets.suites import SUITES
from gadmore_core.methods.registry import METHODS


def one_of(names: Iterable[str]) -> dict[str, Any]:
    """The JSON schema of a choice, which the form shows as a menu."""
    return {"type": "string", "enum": list(names)}


def _tabs(**schemas: dict[str, Any]) -> WithJsonSchema:
    return WithJsonSchema({"anyOf": [one | {"title": title} for title, one in schemas.items()]})


# The form's boxes take several lines, so the Enter key or a paste leaves a newline in the value.
Text = Annotated[str, AfterValidator(str.strip)]
OptionalText = Annotated[str | None, AfterValidator(lambda text: (text or "").strip() or None)]

# The form has no box for an object with free keys. For a value of no stated type, it has an editor.
JsonObject = Annotated[dict[str, Any] | None, WithJsonSchema({})]

SuiteOrFolder = Annotated[Text, _tabs(named=one_of(SUITES), folder={"type": "string"})]
Methods = Annotated[
    str | list[str],
    _tabs(text={"type": "string"}, list={"type": "array", "items": one_of(METHODS)}),
]
