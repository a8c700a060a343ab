"""Replay a recording through the learners, and reach a finding."""
