"""Assembles what the builder delivers: the site, exports, reports and notebook displays."""
