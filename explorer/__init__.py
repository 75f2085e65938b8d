"""Prior Explorer."""
