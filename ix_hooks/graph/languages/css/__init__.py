"""CSS.

Classes, ids, `var()`, keyframes and `@import` are resolved. Sass and CSS modules are not.
"""
