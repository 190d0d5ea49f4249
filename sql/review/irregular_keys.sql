-- The irregular keys that must still go through every rule.

select * from irregular_keys anti join lone_attempts on irregular_keys.key = lone_attempts.key
