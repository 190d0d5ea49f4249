-- One row per booking of a key that takes the short way. Rows of other keys may be here too, and find no partner.

select * from events where side = 'booked'
