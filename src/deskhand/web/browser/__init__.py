"""An installed Chrome, Edge or Chromium, driven by Playwright, under the same rules as a fetch."""
