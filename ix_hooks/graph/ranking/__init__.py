"""Ranks the files in which a task starts, from its text and the graph, with no model.

The signals that `rank.py` weighs:

- Words: BM25 for each file and each definition, and for the title alone. Identifiers are split and stemmed,
  and a definition includes the comment above it. Rare words count apart, however long the file.
- Words in the path, where the title's count most. A path counts less for each rare word that the text lacks.
- Paths, whole, partial or in a link. Of stack frames, the innermost in the project counts most.
- Names of definitions and modules, and what a named definition calls in other files.
- Messages and labels: quoted wording that at most three files hold, or show through an English translation.
- Routes, and the templates that a URL's handler or the best definitions render. A link to another host must
  share two segments with the route.
- Logic, which puts code ahead of data, and centrality: how many files outside tests depend on the file.

The weights were fitted on issues of Python projects, each fixed in one file. The shipped ones are close to
that fit but not equal to it: it gives no weight to a file's being named outright, which matters in short
requests. A definition whose own name is in Chinese or the like is found by its words, and not as a name.
"""
