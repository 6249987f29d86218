"""A registered model's versions, and the alias that says which one is in service."""

from collections.abc import Mapping
from dataclasses import dataclass

from mlflow import MlflowClient
from mlflow.entities.model_registry import ModelVersion, RegisteredModel
from mlflow.exceptions import MlflowException

from flows.tracking._run import Run, for_the_page
from flows.tracking._store import ask

_CHAMPION = "champion"


@dataclass(frozen=True)
class Version:
    """One version of a registered model."""

    name: str
    number: int
    tags: Mapping[str, str]
    card: str

    @property
    def uri(self) -> str:
        return f"models:/{self.name}/{self.number}"

    def annotate(self, tags: Mapping[str, str], card: str | None = None) -> None:
        def update(store: MlflowClient) -> None:
            for key, value in tags.items():
                store.set_model_version_tag(self.name, str(self.number), key, value)
            if card:
                store.update_model_version(self.name, str(self.number), for_the_page(card))

        ask(update)

    def make_champion(self) -> None:
        """One transaction, so the alias always names a whole model."""
        ask(lambda store: store.set_registered_model_alias(self.name, _CHAMPION, str(self.number)))


@dataclass(frozen=True)
class Registry:
    """What is registered under one name."""

    name: str

    def versions(self) -> list[Version]:
        found = ask(lambda store: store.search_model_versions(f"name = '{self.name}'"))
        return sorted(map(_version, found), key=lambda version: version.number)

    def champion(self) -> Version | None:
        model = ask(self._model)
        if model is None or _CHAMPION not in model.aliases:
            return None
        return _version(ask(lambda store: store.get_model_version_by_alias(self.name, _CHAMPION)))

    def tag(self, key: str) -> str | None:
        model = ask(self._model)
        return model.tags.get(key) if model else None

    def set_tag(self, key: str, value: str) -> None:
        ask(lambda store: store.set_registered_model_tag(self.name, key, value))

    def register(
        self, uri: str, run: Run, tags: Mapping[str, str], about: str, card: str
    ) -> Version:
        """`about` describes the registered model as a whole, if this is its first version."""

        def create(store: MlflowClient) -> ModelVersion:
            if self._model(store) is None:
                store.create_registered_model(self.name, description=about)
            return store.create_model_version(
                self.name, uri, run.id, dict(tags), description=for_the_page(card)
            )

        return _version(ask(create))

    def _model(self, store: MlflowClient) -> RegisteredModel | None:
        try:
            return store.get_registered_model(self.name)
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            return None


def _version(stored: ModelVersion) -> Version:
    return Version(stored.name, int(stored.version), stored.tags, stored.description or "")
