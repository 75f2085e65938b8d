"""Treats app.py as Shiny Server's adapter does. Like that, it is a plain script that cannot be run twice."""

import sys

import uvicorn

from app import app

__package__ = None


async def adapted(scope, receive, send):
    async def adding_scripts(event):
        if event["type"] == "http.response.start":
            event["headers"] = [header for header in event["headers"] if header[0] != b"content-length"]
        else:
            event["body"] = event["body"].replace(b"</head>", b"<script>preShinyInit()</script></head>")
        await send(event)

    await app(scope, receive, adding_scripts if scope["type"] == "http" and scope["path"] == "/" else send)


uvicorn.run(adapted, port=int(sys.argv[2]))
