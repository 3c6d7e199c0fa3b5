"""The cells of a JSON list of records, as jsPsych saves its trials."""

import json

import pandas as pd

from l2bench.errors import InputError


def record_cells(source: str, content: str) -> pd.DataFrame:
    try:
        records = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source} is not JSON: {error}. Export it again.") from None
    if isinstance(records, dict):
        records = records.get("trials")
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise InputError(f"{source} is not a list of trials. Export it as CSV instead.")
    rows = [
        {k: v if isinstance(v, str) else json.dumps(v) for k, v in record.items() if v is not None}
        for record in records
    ]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1))
