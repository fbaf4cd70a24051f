"""Jupyter notebooks. Their cells are left to Python, on the lines that they have in the JSON.

The code cells are one program, in order, and a syntax error costs at most its cell. `%time` and the like are
read, and so is `%run` of a script. Snippets, and `read` of a definition, show the code; `read` of the file
cuts out images. A name means a notebook's definition only if no other file has one.

Not resolved: other kernels, which `status` names, other magics, and `%run` of a notebook. `verify` checks a
notebook's syntax, and does not judge the names in its cells."""
