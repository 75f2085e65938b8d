"""What our own server adds to Shiny. An app that only embeds an explorer gets none of it."""
