"""The researcher’s pages, forms and charts."""
