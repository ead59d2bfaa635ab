"""Which stored race, and which stored series, an incoming one is. It writes no records.

`which_race` has the rules for races, and `which_series` those for series. They are used by stage 4
of an import, and when two courses are merged. A race that is missed here is counted twice.
`night_notes` compares titles that have a line which changes from night to night.
"""
