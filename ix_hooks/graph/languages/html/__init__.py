"""HTML.

Ids, links, scripts and the classes of linked sheets are resolved, and `<style>` is read as CSS. Handlers are
not, and of an inline script only its requests are.
"""
