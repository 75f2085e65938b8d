"""What `import explorer` offers. Its arguments are checked here, so that the statistics behind it need not be."""
