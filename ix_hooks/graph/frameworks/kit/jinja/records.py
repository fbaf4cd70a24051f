"""What templates and Python's files leave for each other."""

# The frameworks that evaluate the expressions of templates, and those of views.
TEMPLATES, RENDERING = "django_templates", "template_views"

# Topics of evidence, each with what follows it and what an item holds.
RENDERS = "renders "  # a template's base name: its whole name, whether that is proven, and a context
INCLUDES = "includes template "  # a base name: the whole name, the names given, and whether others pass too
MODEL_VIEW = "view of model "  # a model's name in lower case: the key of a class
PASSES = "passes context "  # a function's name: the callee, and a context
TAG, FILTER = "template tag ", "template filter "  # its name: its function, and its library
GLOBAL = "template global "  # a variable that all templates have: its value
BUILTIN = "builtin library "  # the name of a library that needs no `load`
ARGUMENTS = "template arguments "  # a tag's or a macro's name: the terms of a call, by position or keyword

# In a template's table: its own symbol, and the libraries that it loads. `MACRO` goes before a macro's name.
SYMBOL, LOADS, MACRO = "@template", "@loads", "macro:"
HAS_STATEMENTS = "@has statements"
# In a Python file's table, before a key: the context that a function returns, and that which a function or
# a class renders a template with whose name is not in the call.
RETURNED, LOOSE = "returned context @", "loose context @"
