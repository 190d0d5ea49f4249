-- One row per answer to a request from before `before`, and key of that request. The key is null where there is none.
create temp table answers_given as
select $answer as answer, day, key
from (
    select answers.correlation, answers.instant, answers.day, requests.key
    from (select * from exchanges where is_answer and since < $before) as answers
    left join (select * from exchanges where not is_answer) as requests using (source, correlation, request)
);
