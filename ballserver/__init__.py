"""The ball-draw server: rules, draw, ledger, journal, store, terminal link and console."""
