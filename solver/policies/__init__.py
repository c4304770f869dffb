"""Scoring a policy that someone else has trained."""
