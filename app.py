"""The entry point for `shiny run app.py`."""

from explorer.web.app import create_app

app = create_app()
