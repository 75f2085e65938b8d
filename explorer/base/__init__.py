"""What every other package uses: errors, number formatting, kinds of link key, and the version."""
