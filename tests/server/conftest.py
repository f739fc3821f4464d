from tests.support.app_server import served

__all__ = ["served"]
