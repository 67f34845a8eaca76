"""Word files. The output is a new package, made of the parts, elements and attributes that are known.

read        which parts are read, and the package that is written
package     the zip and its relationships
markup      copies a part's elements
hidden      takes out the text that is hidden or deleted
styles      the formatting that a run inherits
forms       the answers of check boxes and lists
attributes  copies an element's attributes
fields      field codes
vocabulary  the lists of what is known
"""
