"""Mentions: the places where a name stands as a whole word, and no edge accounts for it.

They are what a text search would find and the graph would miss, less comments and prose. `read.py` finds the
candidates in a file's text, the linker strikes out those that it has explained (`link/unexplained.py`), and
`query/mentions.py` judges which of the rest may mean a given definition.

What counts depends on the file:

- In source that is read: a member of a receiver whose type is unknown or a dependency's, a name that is not
  found or only guessed, one from an unresolved import or from another language on the JVM, and calls in a
  part that does not parse.
- In its strings: one that is a name, a dotted name or a path (`"shop.views:index"`, `"author__name"`, Ruby's
  `:save`), and the code inside a longer one, such as an inline template.
- In source that no language reads, such as Dart, SQL or a script with no ending: every name in code, and
  strings as above.
- In templates, which include text files under `templates/`: names in tags, scripts, components and bound
  attributes.
- In configuration, shell scripts, Makefiles, XML and files of an unknown kind: keys, values of one word, and
  dotted names and paths in a command.

Comments, docstrings, sentences, the text of a page, the titles of tests and Python's `__all__` do not count.
Style sheets, documents, translations, `testdata/`, lock files, data, media, `.env` files, keys, large JSON
and XML, minified scripts and ignored files are not searched.
"""

# How a name is written.
MEMBER = "member"  # after a dot or an arrow, on a receiver of unknown type
NAME = "name"  # alone, in code that is not resolved or not read
STRING = "string"  # as a whole string, or a whole value of a configuration file
REFLECTED = "reflected"  # as a symbol, or a whole string that is given to the likes of `getattr`
DOTTED = "dotted"  # as a part of a string such as `shop.views:index`
PATH = "path"  # as a part of a string such as `shop/cart.js`
KEY = "key"  # as a key, of a configuration file or of a dictionary
OUTSIDE = "outside"  # in code, where the linker took it for a dependency's
INFERRED = "inferred"  # at a site with a likely edge, to which other values may flow as well
MODULE = "module"  # in the path of an import that is not resolved


def word_of(name: str) -> str:
    """Return the word by which a name is found, without the signs that Ruby and Elixir put at its end."""
    return name.rstrip("?!=")
