from tests.support.tools import bench  # noqa: F401
