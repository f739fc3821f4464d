"""The settings of `[web]`."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, HttpUrl, PositiveFloat, PositiveInt

SearchProvider = Literal["keyless", "brave", "tavily", "searxng"]


class WebSettings(BaseModel, extra="forbid", frozen=True):
    search: SearchProvider = Field("keyless", description="Who answers `web_search`.")
    searxng_url: HttpUrl | None = Field(None, description="The address of your SearXNG instance.")
    max_mb: PositiveInt = Field(50, description="The largest page, document or download.")
    timeout_seconds: PositiveFloat = Field(60, description="How long one search, fetch or page load may take.")
    browser: Path | None = Field(None, description="The browser's program. Unset: Chrome, Edge or Chromium.")
    show_browser: bool = Field(False, description="Let the browser work in a window that you can watch.")
