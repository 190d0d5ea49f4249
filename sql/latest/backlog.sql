-- As lookups/backlog.sql: how many keys had a newest state that was answered with 2xx and had not arrived.

select mark, count(*) as messages from behind where answered group by mark
