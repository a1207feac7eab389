"""Measurements in Chromium. Times are taken inside the page, so they exclude Playwright's overhead."""
