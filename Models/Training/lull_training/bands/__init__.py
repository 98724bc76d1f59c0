"""The band network, which `studio` and `live` are."""
