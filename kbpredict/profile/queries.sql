-- What the reader and the writer ask of a profile.

-- query: context
-- The words that followed one context. The reader repeats this for each context of a keystroke,
-- with one of the conditions below, and joins them into one statement.
SELECT {depth}, word, times, log_share, total, kinds, form, lead, count FROM (
    SELECT word, n.count AS times, n.level - c.level AS log_share, c.count AS total, kinds
    FROM my_context AS c CROSS JOIN my_ngram AS n
    WHERE c.context = {context} AND n.context = {context} AND {condition}
) CROSS JOIN my_word ON key = word

-- query: any
TRUE ORDER BY n.level DESC LIMIT :k

-- query: any_indexed
instr(n.context, ' ') = 0 ORDER BY n.level DESC LIMIT :k

-- query: initial
length(n.context) = 0 AND substr(word, 1, 1) = :prefix ORDER BY n.level DESC LIMIT :k

-- query: prefix
word >= :prefix AND word < :prefix || char(1114111) ORDER BY +n.level DESC LIMIT :k

-- query: given
word IN given

-- query: state
SELECT paused, hidden, capitals > 0.5, size AND NOT hidden, EXISTS (SELECT * FROM correction)
FROM state

-- query: lookalikes
SELECT group_concat(word, ' ') FROM json_each(?) CROSS JOIN my_lookalike ON clue = value

-- query: add_context
INSERT INTO my_context VALUES (?1, ?3, 0, ?4)
ON CONFLICT DO UPDATE SET count = count + excluded.count, level = add_levels(level, excluded.level)

-- query: add_ngram
INSERT INTO my_ngram VALUES (?, ?, ?, ?)
ON CONFLICT DO UPDATE SET count = count + excluded.count, level = add_levels(level, excluded.level)

-- query: add_word
INSERT INTO my_word VALUES (?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET
    form = iif(excluded.lead > lead, excluded.form, form),
    lead = iif(excluded.form = form, lead + excluded.lead, abs(lead - excluded.lead)),
    count = count + excluded.count,
    last_used = max(last_used, excluded.last_used)

-- query: add_correction
INSERT INTO correction VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET votes = votes + excluded.votes

-- query: evict
DELETE FROM my_ngram WHERE (context, word) IN (
    SELECT context, word FROM my_ngram
    ORDER BY usefulness(context, iif(context = '', count, exp2(level - :now))) LIMIT :rows
)

-- query: forget
DELETE FROM my_ngram WHERE word = :key OR instr(' ' || context || ' ', ' ' || :key || ' ');
DELETE FROM correction WHERE typed = :key OR instr(' ' || word || ' ', ' ' || :key || ' ');
UPDATE blocked SET key = NULL WHERE key = :key

-- query: sweep
-- Whatever no n-gram refers to any longer.
DELETE FROM my_word WHERE NOT EXISTS (SELECT * FROM my_ngram WHERE context = '' AND word = key);
DELETE FROM my_lookalike WHERE word NOT IN (SELECT key FROM my_word);
DELETE FROM my_context AS c WHERE NOT EXISTS (SELECT * FROM my_ngram WHERE context = c.context);
UPDATE state SET size = (SELECT count(*) FROM my_ngram)

-- query: reset
DELETE FROM my_ngram;
DELETE FROM correction;
DELETE FROM blocked;
DELETE FROM shortcut;
DELETE FROM mark;
UPDATE state SET clock = 0, capitals = 0.75
