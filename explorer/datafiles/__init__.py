"""Turn a file, as someone saved it, into totals. The user points at the data, and the reader adds them up.

`load` runs the stages in this order, and any of them can raise a `Question`:

1. `text`, `programs` or `workbook` turns bytes into a `grid` of cells.
2. `header` finds where the data begin, which gives a `table` of `column`s.
3. `rows` and `labels` keep the rows that are wanted, and `picking` gives columns their `roles`.
4. `summaries` asks about rows that describe other rows, and `groups` shares the rest between two groups.
5. `observations` reads the cells as `numbers`, `meanings` or `visits`, and `extremes` asks about far values.
"""
