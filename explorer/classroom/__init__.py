"""A live class: rooms in which people submit priors, kept in SQLite."""
