"""The kinds of question that a study can ask. Each has a module, and a line in the registry."""
