"""Infers the values of untyped Python, for the `likely` level.

    class Car:                              def main():
        def __init__(self, engine):             Car(Diesel()).start()
            self.engine = engine
        def start(self):
            self.engine.spin()

The plain resolver follows `self.engine` to the parameter, which is unknown to it. `evidence.py` has left the
call in `main` under the topic `call Car`, where `arguments.py` finds it, so `spin` is likely `Diesel.spin`.

The inferrer is built up in this order: `kin.py` (subclasses, and merging values), `arguments.py` (what flows
into parameters), `receivers.py` (what a receiver's name and use suggest, where nothing is seen to flow),
`stores.py` (what flows into attributes and containers), and `rules.py` (which edges follow).

What is inferred, and from what:

- A parameter without an annotation, or an item of `**kwargs`: from its default and its calls' arguments.
  Calls include constructors, `super().__init__`, decorators, callbacks, `partial`, `submit` and `Thread`.
- An attribute: from what its class, its subclasses and code outside assign to it.
- An item of a list, set or dictionary: from what is added through the variable or attribute that holds it.
- A call's result: from what the function returns or, if that is nothing, what its overrides do.
- A member that `self` or `super()` lacks: from subclasses, and the classes that mix the class in.
- `getattr(self, "visit_" + kind)`, however the name is formatted: every method that fits the name.
- A call of an instance or of `handlers[kind]()`: from its value. An edge without a name is named `()`.
- A receiver that nothing is seen to flow to, outside tests: the one family of classes that has the members
  used on it, if there are two or it is named after the class. Standard names such as `get` are not enough.

A value is followed through three steps, each a call, a result or an attribute, and no further than the first
that shows something. What flows to a parameter is not told apart by caller. Where an unknown value flows
beside a known one, the overridden method gets an edge too. Tests count only where the code itself shows
nothing, and a test's class then stands for the class that it extends.

Nothing is inferred from a name that over 40 files call or define. A name that is imported in one branch and
has a fallback in another is a guess.
"""
