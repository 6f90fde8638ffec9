"""The write-up of a design that needs a model: its sentences, tables, sections and methods."""
