"""The one place that states the version."""

VERSION = "1.0.0"
