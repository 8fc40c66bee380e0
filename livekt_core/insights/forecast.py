"""Each student's chance of a right answer."""

import pandas as pd

from livekt_core.insights.next_step import next_steps
from livekt_core.insights.queries import as_queries, require_log
from livekt_core.log import Log
from livekt_core.models import DEFAULT_MODEL, Model, load_model


def predict(
    log: Log, queries: pd.DataFrame | None = None, model: str | Model = DEFAULT_MODEL
) -> pd.DataFrame:
    """Return `queries`, in order and with their index, plus the column `p_correct`.

    `queries` has the columns `student`, `question` and optionally `skill`, and may name what
    the log has never seen. No query affects another. The default is each student's next step.
    """
    require_log(log)
    if queries is None:
        queries = next_steps(log)
    checked = as_queries(log, queries)
    return queries.assign(p_correct=load_model(model).read(log).predict(checked))
