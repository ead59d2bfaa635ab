"""A club's courses, boats, races and series, worked out from its ledger by pure functions.

1. `families` sorts the ledger by course, and `starts` pairs the races of sibling courses.
2. `grouping` says which entries are one boat, and `boats` names each boat.
3. `combining` makes one result of a race's listings, less any `withdrawals`. `races` then applies
   the admins' `corrections`.
4. `publications` makes the series, and `scoring` gives each its points in each race.

`club` runs these steps and holds the outcome. `changes` compares two outcomes.
"""
