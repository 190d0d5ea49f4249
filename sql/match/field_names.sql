-- The names of the fields that an event was archived with. Not a step: others include it by its name in braces.

regexp_replace(field_cells, concat(chr(30), '[^', chr(31), ']*'), '', 'g')
