"""Carries tasks on: the driver, the prompt, the calls and their recovery."""
