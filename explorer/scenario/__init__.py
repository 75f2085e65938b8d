"""What the user gave: its keys and link, the prior and data that they make, and what buttons do to it."""
