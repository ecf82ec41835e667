"""Auditing a ledger against the text of its document."""
