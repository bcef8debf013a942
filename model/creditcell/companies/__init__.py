"""Rating a company from its financial statements.

`reading` turns rows of cells into `Accounts`; `ratios` and `features` measure them; and
`assessment` takes a model's PD through the `rules` to a final rating.
"""
