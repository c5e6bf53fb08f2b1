"""The JSON API (docs/api.md), a module for each desk. Every route names the roles it admits."""
