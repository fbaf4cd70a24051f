"""What `verify` knows of Python. Python proves little, so most of this is about when to stay silent.

It also checks the fields of dataclasses, named tuples, attrs, Pydantic, Django and SQLAlchemy, as keywords
too. It reports an abstract class where it is made, or if it has no subclass. It knows the members of the
bases in Django, its REST framework and Pydantic, which `scripts/list_python_bases.py` lists.

Not found: a new member under any other dependency's base or of Django's user model, and a keyword that
Pydantic would drop, unless it was renamed.
"""
