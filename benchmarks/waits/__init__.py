"""What one participant feels of everything else on the site, in scenarios that each set up their own data."""
