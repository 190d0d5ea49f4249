-- `match = "sum"`: a key's pieces are one booking.
create temp view bookings as
select * from net_bookings;
