"""A club's courses, boats, races and series, worked out from its ledger by pure functions.

`families` sorts the ledger by course. `grouping` and `boats` say which boat each entry is,
`combining` and `races` make each race of its listings, and `scoring` makes the series.
`club` holds the outcome.
"""
