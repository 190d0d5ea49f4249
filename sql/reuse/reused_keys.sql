-- One row per message whose key has since begun another.

select subject as key from key_uses where side = 'sent' and until is not null
