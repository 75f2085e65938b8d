"""Planning a study of one or two groups: which results convince, how likely they are, and what size that takes."""
