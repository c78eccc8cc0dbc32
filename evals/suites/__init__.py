"""One module per suite, each with `build(setup) -> Suite` and `score(records) -> Scores`."""
