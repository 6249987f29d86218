"""Copied into each registered model, as the module through which MLflow loads it.

It never imports `flows`, which a folder of that name beside the server would hide.
"""

import pandas as pd
from mlflow.exceptions import MlflowException

from gadmore_core import Detector, UserError
from gadmore_core.serving import graph_of_request


class _Served:
    def __init__(self, path: str) -> None:
        self._detector = Detector.load(path)

    def predict(self, request: pd.DataFrame) -> pd.DataFrame:
        try:
            return self._detector.score(graph_of_request(request))
        except UserError as error:  # the server passes on the message of this type alone
            raise MlflowException.invalid_parameter_value(str(error)) from error


_load_pyfunc = _Served
