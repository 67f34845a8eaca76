"""Word files. The output is a new package, made of the parts, elements and attributes that are known.

read        which parts are read, and the package that is written
package     the zip and its relationships
markup      copies a part's elements
paragraphs  the order in which their text is read
attributes  copies an element's attributes
fields      field codes
vocabulary  the lists of what is known
"""
