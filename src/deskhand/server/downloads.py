"""Text that the browser saves as a file."""

from urllib.parse import quote

from fastapi import Response


def download(name: str, text: str) -> Response:
    disposition = f"attachment; filename*=utf-8''{quote(name, safe='')}"
    return Response(text, media_type="text/plain", headers={"Content-Disposition": disposition})
