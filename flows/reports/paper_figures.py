"""The paper's own figures (its tables III and IV), in percent, for comparison only."""

# (AUROC, AUPRC) by method and graph.
PAPER_FIGURES = {
    "gadmore": {
        "acm": (81.17, 37.17),
        "amazon": (76.90, 31.55),
        "blogcatalog": (73.09, 35.31),
        "citeseer": (90.28, 40.15),
        "cora": (86.39, 45.25),
        "facebook": (75.75, 9.00),
        "weibo": (91.03, 60.26),
    },
}
