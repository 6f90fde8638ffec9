"""Every console page, admin page and command, in parts that each set up their own data."""
