"""The demo: a synthetic lender, and its ready-made workbooks."""
