from tests.support.app_server import served
from tests.support.model_server import model_server

__all__ = ["model_server", "served"]
