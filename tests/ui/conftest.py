from tests.support.app_server import served
from tests.support.browser import browser, page
from tests.support.model_server import model_server

__all__ = ["browser", "model_server", "page", "served"]
