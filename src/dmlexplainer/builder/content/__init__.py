"""Turns scenes and Markdown into the pages' HTML."""
