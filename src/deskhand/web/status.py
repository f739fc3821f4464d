"""How search and the browser are set up, for a person to see."""

from deskhand.core.errors import DeskhandError
from deskhand.core.values import AbsolutePath, Text, Value
from deskhand.settings.web import SearchProvider, WebSettings
from deskhand.web.browser.programs import browser_program
from deskhand.web.search import KEY_NAMES
from deskhand.web.web import Web


class WebStatus(Value):
    search: SearchProvider
    searxng_url: str | None
    keys: list[SearchProvider]
    """The providers whose key is known."""
    browser: AbsolutePath | None
    browser_problem: Text
    show_browser: bool
    sites: list[str]
    """Those whose cookies the browser keeps."""


def status_of(web: Web, settings: WebSettings) -> WebStatus:
    try:
        program, problem = browser_program(settings), ""
    except DeskhandError as error:
        program, problem = None, str(error)
    return WebStatus(
        search=settings.search,
        searxng_url=str(settings.searxng_url) if settings.searxng_url else None,
        keys=[provider for provider in KEY_NAMES if web.has_key(provider)],
        browser=program,
        browser_problem=problem,
        show_browser=settings.show_browser,
        sites=web.browser.profile.sites(),
    )
