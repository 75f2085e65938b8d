"""The entry point for `shiny run app.py`. explorer/web/app.py puts the modules together."""

from explorer.web.app import create_app
from explorer.web.hosting.process import tune_process

tune_process()
app = create_app()
