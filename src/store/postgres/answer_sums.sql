-- A second record of the answers that are kept for ever, so that the audit notices a row that was changed by hand.
-- Each insert adds one row here with the sum of its answers' hashes. A new database and the step to format 2 both run this.
CREATE TABLE answer_sums (total numeric NOT NULL);

-- Hash partitions rely on this function too, so it gives the same values in every version.
CREATE FUNCTION sekali_answer_hash(owner text, key text, fingerprint bytea, status bigint, response text) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS
$$ SELECT hashtextextended(owner, hashtextextended(key, hashtextextended(encode(fingerprint, 'hex'), hashtextextended(response, status)))) $$;

CREATE FUNCTION sekali_sum_answers() RETURNS trigger LANGUAGE plpgsql AS
$$ BEGIN
    INSERT INTO answer_sums SELECT sum(sekali_answer_hash(owner, key, fingerprint, status, response))
    FROM added WHERE expires_at IS NULL HAVING count(*) > 0;
    RETURN NULL;
END $$;
CREATE TRIGGER answers_are_summed AFTER INSERT ON idempotency_keys REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION sekali_sum_answers();

INSERT INTO answer_sums SELECT coalesce(sum(sekali_answer_hash(owner, key, fingerprint, status, response)), 0)
FROM idempotency_keys WHERE expires_at IS NULL;
