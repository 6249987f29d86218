"""The public graphs and exports, and the generated demo graphs. docs/datasets.md has the credit."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, Literal

from gadmore_core.paper.options import PaperOptions

if TYPE_CHECKING:
    from flows.scoring.folders import GraphFiles

Role = Literal["source", "target", "extra"]
LabelKind = Literal["injected", "organic", "as published", "simulated", "generated", "own"]

_HOST = "https://raw.githubusercontent.com"
_AUTHORS = f"{_HOST}/zhaoxinyu2002/GAD-MoRE/658b023764db2387a01f7180b4c1d9303e97e9e5/data"
_PYGOD = f"{_HOST}/pygod-team/data/77976df4129f5f753907beea4945bd3e21d0251f"
_YANDEX = (
    f"{_HOST}/yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318/data"
)
_SDLIB = f"{_HOST}/Coder-Yu/SDLib/a35a977097764cf4c5efc42abf7ea561a8afddca/dataset/amazon"
_TGFRAUD = f"{_HOST}/leo811121/TGFraud/dbfdaadbb96db49716ec17854ae260ab037f655e/network_data/otc"
_AMLSIM = f"{_HOST}/IBM/AMLSim/7338a4bcb1af9bcfea2201ad7daccfe2a4d569ca/sample"


@dataclass(frozen=True)
class RemoteFile:
    url: str
    git_blob_id: str  # the one digest that is published for every file
    folder: str = ""  # It keeps a common name, such as labels.txt, apart from other files.

    @property
    def name(self) -> str:
        return PurePosixPath(self.url).name


@dataclass(frozen=True)
class Export:
    """Published files that `flows.datasets.exports` converts to tables."""

    files: tuple[RemoteFile, ...]


@dataclass(frozen=True)
class Recipe:
    """How to generate a graph."""

    seed: int
    num_cliques: int
    communities: dict[str, Any]  # changes to the generator's default settings


@dataclass(frozen=True)
class Dataset:
    name: str
    role: Role
    labels: LabelKind
    origin: "RemoteFile | Export | Recipe | GraphFiles"
    options: PaperOptions = field(default_factory=PaperOptions)


def _public(
    name: str, role: Role, labels: LabelKind, url: str, git_blob_id: str, **options: bool
) -> Dataset:
    return Dataset(name, role, labels, RemoteFile(url, git_blob_id), PaperOptions(**options))


def _export(name: str, labels: LabelKind, git_blob_ids: dict[str, str]) -> Dataset:
    files = tuple(RemoteFile(url, blob_id, name) for url, blob_id in git_blob_ids.items())
    return Dataset(name, "target", labels, Export(files))


def _generated(name: str, role: Role, seed: int, **communities: float) -> Dataset:
    return Dataset(f"generated-{name}", role, "generated", Recipe(seed, 2, communities))


# fmt: off
CATALOGUE = (
    _public("pubmed", "source", "injected", f"{_AUTHORS}/pubmed.mat",
            "50e87ea1d885d1df10781123314720d7d07d38f7"),
    _public("flickr", "source", "injected", f"{_AUTHORS}/Flickr.mat",
            "1417659a5436a623b82daa323fb8ea0ae82340a5"),
    _public("reddit", "source", "organic", f"{_PYGOD}/reddit.pt.zip",
            "7851dbe7e17aea7ca44983696b6d7e3d7a696711"),
    _public("yelpchi", "source", "organic", f"{_AUTHORS}/YelpChi.mat",
            "b91d9b80ffa7179d9f4879fddad95b21280bf5cf",
            divide_by_row_sum=True, add_self_loops=False),
    _public("acm", "target", "injected", f"{_AUTHORS}/ACM.mat",
            "fb9d065eb4b79dcf3689d461c3b17174cf39ece8"),
    _public("amazon", "target", "organic", f"{_AUTHORS}/Amazon.mat",
            "7f7bbf3782410536b927e7f33cd0094c5e97acca", divide_by_row_sum=True),
    _public("blogcatalog", "target", "injected", f"{_AUTHORS}/BlogCatalog.mat",
            "88614cef368162330171d1b89b895a4c5e7bd034"),
    _public("citeseer", "target", "injected", f"{_AUTHORS}/citeseer.mat",
            "38a842378387d1ff8cbf7803b8dee4f7f8a961c1"),
    _public("cora", "target", "injected", f"{_AUTHORS}/cora.mat",
            "7ce8a2abce09674c31a30c9a4b7127185f5bd74e"),
    _public("facebook", "target", "as published", f"{_AUTHORS}/Facebook.mat",
            "3880e75ac75a77c1397c85c0653565c3d5918bec", add_self_loops=False),
    _public("weibo", "target", "organic", f"{_AUTHORS}/weibo.mat",
            "c947d42fb4728143568203eec240628967f20d42"),
    _public("tolokers", "extra", "organic", f"{_YANDEX}/tolokers.npz",
            "b8375a91a8f3c9e32c84fed7c151bbaf6ea6f0c7"),
    _public("books", "extra", "organic", f"{_PYGOD}/books.pt.zip",
            "577d1b07dd8c05c1d450cb4d0494bee3846cdaf5"),
    _public("injamazon", "extra", "injected", f"{_PYGOD}/inj_amazon.pt.zip",
            "1d225e978ca1e97c39f358da7d8f3c7f14efa686"),
)
EXPORTS = (
    _export("amazon-spammers", "organic", {
        f"{_SDLIB}/profiles.txt": "2e0508c9f98aaf938f28ab42eda4e41f1d166a57",
        f"{_SDLIB}/labels.txt": "f36b5db1eff3477b8c9346dee699443a8299512b",
    }),
    _export("amlsim", "simulated", {
        f"{_AMLSIM}/20K_fanin200cycle200.tgz": "5a996cac90627c18e7923e4ebc7f1474507fda34",
    }),
    _export("bitcoin-otc", "organic", {
        f"{_TGFRAUD}/otc_network.csv": "bc900cece840b061400213a92817833d5e9114c1",
        f"{_TGFRAUD}/otc_gt.csv": "8a0e032a22d30937382f4e8b9cceb2baa93ed929",
    }),
)
# fmt: on

# Digests of the graphs' degrees, by which retraining keeps copies of them out of its validation.
SOURCE_SHAPES = {
    "pubmed": "f9709ba79d649e73",
    "flickr": "a1ae6c38865acdea",
    "reddit": "eb05bae1099d295b",
    "yelpchi": "f1262ff3096c6a41",
}
TARGET_SHAPES = {
    "amazon": "599fea1ac8302cbd",
    "blogcatalog": "7edab361b3d27145",
    "citeseer": "6cf99b28b57a3cd1",
    "cora": "29757ea017a16dc1",
    "facebook": "0afabb7d4ee72c62",
    "tolokers": "c205730ca527da71",
    "books": "dfbb43bc970508f3",
    "injamazon": "3d1dacb86832286a",
}

GENERATED = (
    _generated("papers", "source", 1, num_nodes=700, num_features=400, words_per_node=30),
    _generated("forum", "source", 2, num_nodes=700, num_features=48, mean_degree=14),
    _generated("citations", "target", 3, num_nodes=1500, num_features=600, words_per_node=25),
    _generated("social", "target", 4, num_nodes=1200, num_features=80, mean_degree=16),
    _generated("accounts", "target", 5, num_nodes=1000, num_features=10, homophily=0.8),
)
