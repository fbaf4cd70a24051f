"""Vue, Svelte and Astro.

`markup` scans a file into elements, and copies all its code into one program, each piece on the line that
it has in the file. So the file has one syntax tree, which frameworks and `verify` read like any other:

    <li v-for="book in books">          ((book)=>0);(books);
      <book-cover :src="book.url" />    (BookCover);(book.url);
    </li>

`reader` walks the elements for their scopes, and reads each piece in the tree. `vue`, `svelte` and `astro`
add what each framework makes of its scripts, and `rules` evaluates what they leave.

A file is a class that is named after it: `BookCover` for `book-cover.vue` or `book-cover/index.vue`. A tag
calls that class, and an attribute writes one of its props, which are fields. The template belongs to the
class, and so does what the instance script or the options declare, as in `BookCover.flip`. Lifecycle hooks
count as its constructors.

Not resolved: Pug and CoffeeScript, whose names are mentions, selectors in `<style>`, and MDX.
"""
