"""The benchmark: download, validate, preprocess, train, score, evaluate, report."""
