"""The pages on which a study is designed."""
