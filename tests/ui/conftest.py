from tests.support.app_server import served
from tests.support.browser import browser, page

__all__ = ["browser", "page", "served"]
