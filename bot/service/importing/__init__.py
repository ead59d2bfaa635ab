"""The one way in for results: a Draft is planned, previewed, then saved.

    read -> settle (course, dates, boats) -> match -> state the listings -> combine -> plan

`uploads` reads and saves, `intake` takes a file through the stages, and `planning` says what
would come of it.
"""
