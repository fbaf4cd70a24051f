"""The parts of TypeScript's checker.

`undefined` asks `names` and `ambient` about a bare name, and `imports` about a file or an export. `members`
judges a member, from the `shapes` of the types that the `strict` resolver proves, at the `sites` where the
compiler checks them. `required` and `implementations` are rules of their own.

The keys of object literals and props are checked where the expected type is the project's and closed. In
JavaScript, Vue and Svelte, it checks imports, top-level names and required props.

Not found in TypeScript: members of what a dependency types, such as a store's state; most props that are
mixed with a dependency's; casts, narrowed values, conditional and mapped types; and anything in `.d.ts`
files. Under auto-imports, only a near miss of a name is reported. The first use of a global type that only a
dependency declares may be a false break.

Not found elsewhere: wrong arguments, members of classes, unknown Vue tags and attributes, and the props of an
untyped React or Svelte component.
"""
