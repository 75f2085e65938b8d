"""From a file as someone saved it to a family's sufficient statistics.

bytes → `sources` (rows of cells) → `table` (header and body) → `roles` (what each column means)
→ `totals` (rows that are not data) → `cells` and `rules` (numbers, checked)
→ `load` (the statistics, or a fitted prior).
"""
