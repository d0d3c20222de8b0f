"""From saved models and the live graph to lists with reasons."""
