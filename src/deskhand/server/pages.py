"""The built UI. Any address that is neither a route nor a file gets its one page, which routes by itself."""

from pathlib import Path

from starlette.responses import FileResponse, Response
from starlette.types import Receive, Scope, Send

from deskhand.server.problems import problem

BUILT = Path(__file__).with_name("static")
# Named here because Windows takes media types from the registry, where .js is often text/plain.
_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


async def serve(scope: Scope, receive: Receive, send: Send) -> None:
    await _page(scope.get("method"), scope["path"])(scope, receive, send)


def _page(method: str | None, path: str) -> Response:
    if method not in ("GET", "HEAD") or path.startswith("/v1"):
        return problem(404, "There is no such route. /openapi.json lists them.")
    if path.startswith("/assets/"):
        asset = next((file for file in BUILT.glob("assets/*") if path == f"/assets/{file.name}"), None)
        if asset is None:
            return problem(404, "There is no such file. Reload the page.")
        for_ever = {"Cache-Control": "max-age=31536000, immutable"}
        return FileResponse(asset, media_type=_TYPES.get(asset.suffix), headers=for_ever)
    if not (BUILT / "index.html").exists():
        return problem(503, "This copy of Deskhand has no built UI. Install it again, or run `npm run build` in ui/.")
    return FileResponse(BUILT / "index.html", media_type="text/html")
