"""The pictures that belong to one lesson each."""
