"""The Shiny app. Nothing outside this folder imports Shiny."""
