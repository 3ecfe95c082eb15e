-- Each query below is run after `chain`, which the first part defines.

-- query: chain
-- :w1 is the nearest earlier word and :w4 the farthest: '<s>' at the start of the message,
-- NULL for no more context. A word that the model lacks stands as <unk>, id 2.
WITH RECURSIVE chain (depth, context, backoff, backoffs, next) AS (
    SELECT 0, 0, 0, 0, :w1
    UNION ALL
    SELECT depth + 1, context.id, context.backoff, backoffs + context.backoff,
           CASE depth WHEN 0 THEN :w2 WHEN 1 THEN :w3 WHEN 2 THEN :w4 END
    FROM chain JOIN context ON context.parent = chain.context
        AND context.word = coalesce((SELECT id FROM word WHERE key = next), 2)
    WHERE next IS NOT NULL
)

-- query: best
-- The longest context that knows a word sets its cost, plus the backoff of each longer one.
-- That is (cost - its own backoffs) + (the whole chain's backoffs), and the first term ranks.
, bounds AS MATERIALIZED (
    SELECT (SELECT id FROM word WHERE key >= :prefix AND kind = 1 ORDER BY key) AS first,
           (SELECT id FROM word WHERE key < :prefix || char(1114111) AND kind = 1
            ORDER BY key DESC) AS last,
           (SELECT sum(backoff) FROM chain) AS all_backoffs,
           -- The longest context that has a shortlist, and the last word read from that list.
           max(chain.depth) AS listed_depth, chain.context AS listed, backoffs AS listed_backoffs,
           cost - backoffs AS last_rank, word AS last_word
    FROM chain CROSS JOIN shortlist
        ON shortlist.context = chain.context AND prefix = :prefix AND place = min(:k + 2, 14)
)
, known AS NOT MATERIALIZED (
    SELECT chain.depth, word, cost - backoffs AS rank, listed_depth
    FROM bounds CROSS JOIN chain CROSS JOIN ngram
        ON ngram.context = chain.context AND word BETWEEN first AND last
)
-- The shortlist and the contexts beyond it give every word down to that last one.
, leaders AS (
    SELECT word, max(depth) AS depth, rank FROM (
        SELECT depth, word, cost - listed_backoffs AS rank
        FROM bounds CROSS JOIN shortlist
            ON context = listed AND prefix = :prefix AND place <= :k + 2
        UNION ALL
        SELECT depth, word, rank FROM known WHERE depth > coalesce(listed_depth, -1)
    )
    GROUP BY word
    HAVING coalesce((rank, word) <= (SELECT last_rank, last_word FROM bounds), TRUE)
    ORDER BY rank, word LIMIT :k
)
-- The whole range is read only when the leaders are fewer than :k.
, others AS (
    SELECT word, max(depth) AS depth, rank FROM known WHERE listed_depth IS NOT NULL
    GROUP BY word
    HAVING (rank, word) > (SELECT last_rank, last_word FROM bounds)
    ORDER BY rank, word LIMIT :k
)
SELECT coalesce(form, key) AS word, key,
       rank + (SELECT all_backoffs FROM bounds) AS cost, depth + 1 AS n
FROM (SELECT * FROM leaders UNION ALL SELECT * FROM others LIMIT :k) AS best
    CROSS JOIN word ON word.id = best.word
-- Tested first, so that a prefix which begins no word costs next to nothing.
WHERE EXISTS (SELECT * FROM word WHERE key >= :prefix AND key < :prefix || char(1114111));

-- query: given
-- The same columns for the words in the JSON list :keys, whatever their kind.
SELECT coalesce(form, key), key,
       cost - backoffs + (SELECT sum(backoff) FROM chain), max(depth) + 1
FROM word CROSS JOIN chain CROSS JOIN ngram ON ngram.context = chain.context AND ngram.word = id
WHERE key IN (SELECT value FROM json_each(:keys))
GROUP BY key;
