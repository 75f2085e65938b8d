"""What the server's worker processes run. It is outside `web`, so they need not import Shiny."""
