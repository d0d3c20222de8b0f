"""The methods. Each module lists the ones that it defines in `METHODS`."""
