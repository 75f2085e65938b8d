"""What if: questions to ask of a prior before there are data."""
