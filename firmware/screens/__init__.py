"""How the terminal looks. `views` says what can be shown, and the rest draws it on a `Display`."""
