"""The Shiny modules and the app. Nothing outside this folder imports Shiny. See docs/shiny.md."""

from explorer.web.explorer_module import Explorer, explorer_server, explorer_ui

__all__ = ["Explorer", "explorer_server", "explorer_ui"]
