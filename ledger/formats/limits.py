"""How large a table may be."""

MAX_COLUMNS = 2_000
MAX_RECORD_BYTES = 1_000_000
TOO_WIDE = f"it has more than the limit of {MAX_COLUMNS:,} columns"
TOO_LONG = f"a row or cell is longer than the limit of {MAX_RECORD_BYTES:,} bytes"
