"""TypeScript and JavaScript, resolved by types.

That includes CommonJS, barrels, a tsconfig's `paths` and `extends`, workspaces, JSX, prototype classes, JSDoc
types, type guards and discriminated unions. Classes, interfaces, aliases and enums have fields, and so do
React's props, through `FC`, `memo`, `forwardRef` and `lazy`. Object literals and JSX attributes write them.

In JavaScript these give likely edges: what flows into a parameter, a callback, an attribute or a container,
or out of a factory; `this` in a mixin or a base; `this["visit" + kind]` and tables of functions; and a class
that JSDoc names without an import.

Not resolved:

- `infer`, conditional and mapped types except roughly, and the generics of dependencies other than React;
- properties of object literals as fields, and props that are given by a spread or as children;
- arguments that arrive through a computed call or an event, or from TypeScript;
- overrides without `extends` or `implements`, AMD and Flow.
"""
