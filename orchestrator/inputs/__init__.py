"""What users type and save: options, seeds, addresses, files and keys."""
