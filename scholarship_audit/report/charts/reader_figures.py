"""The charts of how readers scored."""
