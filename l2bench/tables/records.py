"""The cells of a JSON list of records, as jsPsych saves its trials."""

import json

import pandas as pd

from l2bench.errors import InputError
from l2bench.tables.table import clean_label


def _cell(value: object) -> str:
    return json.dumps(value) if isinstance(value, list | dict | bool) else clean_label(value)


def record_cells(source: str, content: str) -> pd.DataFrame:
    try:
        records = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source} is not JSON: {error}. Export it again.") from None
    if isinstance(records, dict):
        records = records.get("trials")
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise InputError(f"{source} is not a list of trials. Export it as CSV instead.")
    rows = [{k: _cell(v) for k, v in record.items() if v is not None} for record in records]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1))
