"""How much of a file is accepted."""

MOST_BYTES = 100_000_000
MOST_ROWS = 2_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 20_000_000  # in the chosen columns, with their frequencies
LONGEST_LINE = 1_000_000
MOST_UNPACKED_BYTES = 300_000_000
MOST_SHEET_CELLS = 6_000_000

TOO_LARGE = f"The file is larger than the limit of {MOST_BYTES // 10**6} MB."
