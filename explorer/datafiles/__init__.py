"""From a file as someone saved it to a family's sufficient statistics.

bytes → `sources` (rows of cells) → `table` (header and body) → `roles` (what each column means)
→ `cells` (numbers) → `load` (totals, or a fitted prior).
"""
