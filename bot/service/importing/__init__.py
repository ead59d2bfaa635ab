"""The one way in for results: an upload, a paste or a fetch is planned, previewed, then saved.

`uploads` reads files into a `Draft` and saves its `Plan`. Start reading at `planning`, which takes
the draft through the stages. Each stage has a folder, whose `__init__.py` holds its one function.
"""
