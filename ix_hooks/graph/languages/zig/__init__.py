"""Zig, resolved by modules.

That includes the modules of `build.zig`, re-exports, typed receivers, payloads, `.init()`, methods of generic
types, and the standard lists and maps.

Not resolved: `anytype`, type parameters, `@field`, destructuring and `@import("root")`.
"""
