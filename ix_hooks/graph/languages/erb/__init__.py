"""ERB: text with Ruby in its tags.

The tags are read as one Ruby program. A template, jbuilder's too, is a function that is named by its path
below `views`, such as `stories/_form`. Its scripts, styles and ids are not read.
"""
