"""Every refusal has one shape: a status, and one line that says what to do."""

from collections.abc import Mapping
from json import JSONDecodeError

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from starlette.requests import ClientDisconnect

from deskhand.core.errors import ConflictError, DeskhandError, NotFoundError, explain
from deskhand.core.values import Text, Value
from deskhand.store.database import StoreError

_STATUS = {NotFoundError: 404, ConflictError: 409, StoreError: 503}


class Problem(Value):
    detail: Text


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    return Response(Problem(detail=detail).model_dump_json(), status, headers, "application/json")


def explain_errors(api: FastAPI) -> None:
    @api.exception_handler(DeskhandError)
    @api.exception_handler(OSError)
    async def refused(request: Request, error: Exception) -> Response:
        return problem(
            next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 400), explain(error)
        )

    @api.exception_handler(ClientDisconnect)
    async def abandoned(request: Request, error: ClientDisconnect) -> Response:
        return problem(400, "The request broke off before its end. Send it again.")

    @api.exception_handler(Exception)
    async def unforeseen(request: Request, error: Exception) -> Response:
        """The error is raised again, and so logged. Its text may hold a secret, and stays out of the reply."""
        return problem(500, f"Deskhand ran into a fault of its own ({type(error).__name__}). Try again, or report it.")

    @api.exception_handler(UnicodeEncodeError)
    async def unencodable(request: Request, error: UnicodeEncodeError) -> Response:
        return problem(422, "The request holds half of a character (a lone surrogate). Send well-formed text.")

    @api.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):
            return problem(422, "Send the body as JSON, with the header `Content-Type: application/json`.")
        if isinstance(cause := error.__cause__, JSONDecodeError):
            return problem(422, f"The body is not valid JSON. {cause}.")
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
        return problem(422, "; ".join(faults) + ".")
