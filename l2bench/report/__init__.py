"""Results as tables, text formats and folders."""
