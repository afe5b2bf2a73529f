"""Prolog text to terms, facts, modes and queries. Every reader of such text builds on it."""
