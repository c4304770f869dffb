"""Results as people read them: text, CSV, figures and a page. Nothing here changes a result."""
