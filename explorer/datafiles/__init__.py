"""From a file as someone saved it to a family's totals. Every cell is used, or left out for a stated reason.

bytes → `text` or `workbook` → a `grid` of cells → `head` (what is above the data) → a `table` of `column`s
→ `summaries` (rows that may not be data) → `roles` → `values` → `load`. Any stage can raise a `Question`.
For two groups, `grouping` finds the column of `labels`, which share out the rows.
"""
