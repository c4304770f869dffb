"""The mathematics that every solver shares. It knows nothing of guts."""
