"""Puts the routes, the guard and the built UI together. Run as a module, it prints the OpenAPI description."""

import json
from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer

from deskhand.server import pages
from deskhand.server.guard import Guard
from deskhand.server.problems import Problem, explain_errors
from deskhand.server.routes import ROUTERS, automations, events, session
from deskhand.server.service import Service


def create_api(service: Service) -> FastAPI:
    api = _routes()
    api.state.service = service
    api.add_middleware(Guard, access=service.access)
    return api


def _routes() -> FastAPI:
    api = FastAPI(
        title="Deskhand",
        version=version("deskhand"),
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Problem, "description": "Refused"}},
        generate_unique_id_function=lambda route: route.name,
    )
    explain_errors(api)
    api.include_router(session.public)
    api.include_router(automations.hooks)
    api.include_router(events.socket, prefix="/v1")
    for router in ROUTERS:
        # The guard does the checking. This only tells readers of the description that there is a token.
        api.include_router(router, prefix="/v1", dependencies=[Depends(HTTPBearer(auto_error=False))])
    api.router.default = pages.serve
    return api


if __name__ == "__main__":
    print(json.dumps(_routes().openapi()))
