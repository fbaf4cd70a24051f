"""One answer, with source and within a budget, for names, a route, a stack trace or a question.

`query` turns the text into a `Plan` of definitions, `paths` adds the calls that connect them, and `layout`
shares the budget among their `excerpts` and `relations`.
"""
