"""The Markdown extensions that build the site, and the helpers that its pages call.

`docs/writing.md` says how to use them in a page.
"""
