--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: sekali_append_only(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.sekali_append_only() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN RAISE 'the journal is append-only'; END $$;


--
-- Name: sekali_vanished(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.sekali_vanished(name text) RETURNS bigint
    LANGUAGE plpgsql
    AS $$ BEGIN RAISE 'a row of % has vanished', name; END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: account_totals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.account_totals (
    currency text NOT NULL COLLATE pg_catalog."C",
    account text NOT NULL COLLATE pg_catalog."C",
    debits text NOT NULL COLLATE pg_catalog."C",
    credits text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: api_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.api_keys (
    id text NOT NULL COLLATE pg_catalog."C",
    digest bytea NOT NULL,
    scope text NOT NULL COLLATE pg_catalog."C",
    name text COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    revoked_at bigint,
    CONSTRAINT api_keys_scope_check CHECK ((scope = ANY (ARRAY['admin'::text, 'write'::text, 'read'::text])))
);


--
-- Name: wallets; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.wallets (
    id bigint NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    balance bigint NOT NULL,
    held bigint NOT NULL,
    promotional bigint NOT NULL,
    debt bigint NOT NULL,
    overdraft_limit bigint NOT NULL,
    max_balance bigint,
    frozen bigint NOT NULL,
    version bigint NOT NULL,
    last_entry bigint,
    entries bigint NOT NULL,
    unmarked_kinds bigint NOT NULL,
    CONSTRAINT not_overdrawn CHECK ((((((balance - held) - promotional) + overdraft_limit) + debt) >= 0)),
    CONSTRAINT wallets_balance_check CHECK (((balance >= '-9007199254740991'::bigint) AND (balance <= '9007199254740991'::bigint))),
    CONSTRAINT wallets_debt_check CHECK ((debt >= 0)),
    CONSTRAINT wallets_held_check CHECK ((held >= 0)),
    CONSTRAINT wallets_id_check CHECK ((id > 0)),
    CONSTRAINT wallets_overdraft_limit_check CHECK ((overdraft_limit >= 0)),
    CONSTRAINT wallets_promotional_check CHECK ((promotional >= 0))
)
WITH (fillfactor='70');


--
-- Name: balances; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.balances AS
 SELECT wallets.id,
    wallets.user_id,
    wallets.currency,
    wallets.balance,
    wallets.held,
    wallets.promotional,
    wallets.frozen,
    wallets.last_entry,
    wallets.entries
   FROM public.wallets;


--
-- Name: credits; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.credits (
    id bigint NOT NULL,
    wallet_id bigint NOT NULL,
    expires_at bigint NOT NULL,
    remaining bigint NOT NULL,
    CONSTRAINT credits_remaining_check CHECK ((remaining > 0))
);


--
-- Name: currencies; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.currencies (
    code text NOT NULL COLLATE pg_catalog."C",
    decimals bigint NOT NULL,
    CONSTRAINT currencies_decimals_check CHECK (((decimals >= 0) AND (decimals <= 8)))
);


--
-- Name: events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events (
    id bigint NOT NULL,
    at bigint NOT NULL,
    topic text NOT NULL COLLATE pg_catalog."C",
    action text NOT NULL COLLATE pg_catalog."C",
    data text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: gateway_notifications; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.gateway_notifications (
    id bigint NOT NULL,
    digest bytea NOT NULL,
    received_at bigint NOT NULL,
    gateway text NOT NULL COLLATE pg_catalog."C",
    sandbox bigint NOT NULL,
    claim text NOT NULL COLLATE pg_catalog."C",
    payment_id text NOT NULL COLLATE pg_catalog."C",
    alias text COLLATE pg_catalog."C",
    intent_id text COLLATE pg_catalog."C",
    part_id text COLLATE pg_catalog."C",
    amount text COLLATE pg_catalog."C",
    currency text COLLATE pg_catalog."C",
    happened_at bigint,
    began_at bigint,
    status text NOT NULL COLLATE pg_catalog."C",
    reason text COLLATE pg_catalog."C",
    detail text COLLATE pg_catalog."C",
    transaction_id bigint,
    CONSTRAINT gateway_notifications_check CHECK (((status = 'applied'::text) = (reason IS NULL)))
);


--
-- Name: gateway_payments; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.gateway_payments (
    transaction_id bigint NOT NULL,
    gateway text NOT NULL COLLATE pg_catalog."C",
    payment_id text NOT NULL COLLATE pg_catalog."C",
    intent_id text NOT NULL COLLATE pg_catalog."C",
    reversed bigint NOT NULL,
    CONSTRAINT gateway_payments_reversed_check CHECK ((reversed >= 0))
);


--
-- Name: holds; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.holds (
    id bigint NOT NULL,
    wallet_id bigint NOT NULL,
    amount bigint NOT NULL,
    portions text COLLATE pg_catalog."C",
    reference text COLLATE pg_catalog."C",
    metadata text COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    transaction_id bigint,
    CONSTRAINT holds_amount_check CHECK ((amount > 0)),
    CONSTRAINT holds_check CHECK (((status = 'captured'::text) = (transaction_id IS NOT NULL)))
);


--
-- Name: id_blocks; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.id_blocks
    START WITH 1
    INCREMENT BY 1048576
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: idempotency_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.idempotency_keys (
    id bigint NOT NULL,
    owner text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    fingerprint bytea NOT NULL,
    status bigint NOT NULL,
    response text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint
);


--
-- Name: installation; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.installation (
    id bigint NOT NULL,
    default_currency text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    CONSTRAINT installation_id_check CHECK ((id = 1))
);


--
-- Name: jobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.jobs (
    id bigint NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    product_id text NOT NULL COLLATE pg_catalog."C",
    quantity bigint NOT NULL,
    reference text COLLATE pg_catalog."C",
    metadata text COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    attempts bigint NOT NULL,
    order_id bigint,
    error_code text COLLATE pg_catalog."C",
    error_detail text COLLATE pg_catalog."C",
    finished_at bigint,
    CONSTRAINT jobs_check CHECK (((status = 'succeeded'::text) = (order_id IS NOT NULL))),
    CONSTRAINT jobs_quantity_check CHECK ((quantity > 0))
);


--
-- Name: journal; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.journal (
    id bigint NOT NULL,
    at bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    amount bigint NOT NULL,
    from_account bigint NOT NULL,
    from_balance bigint,
    from_previous bigint,
    to_account bigint NOT NULL,
    to_balance bigint,
    to_previous bigint,
    parent_id bigint,
    portions text COLLATE pg_catalog."C",
    reference text COLLATE pg_catalog."C",
    metadata text COLLATE pg_catalog."C",
    CONSTRAINT journal_amount_check CHECK (((amount >= 1) AND (amount <= '9007199254740991'::bigint))),
    CONSTRAINT journal_check CHECK ((to_account <> from_account))
);


--
-- Name: movements; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.movements AS
 SELECT ('txn_'::text || lpad(to_hex(j.id), 16, '0'::text)) AS transaction_id,
    to_timestamp((((j.at)::numeric / 1000.0))::double precision) AS processed_at,
    j.kind,
    j.currency,
    j.amount,
    payer.user_id AS from_user_id,
    payee.user_id AS to_user_id,
    j.reference
   FROM ((public.journal j
     LEFT JOIN public.wallets payer ON ((payer.id = j.from_account)))
     LEFT JOIN public.wallets payee ON ((payee.id = j.to_account)));


--
-- Name: order_lines; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.order_lines (
    order_id bigint NOT NULL,
    product_id text NOT NULL COLLATE pg_catalog."C",
    quantity bigint NOT NULL,
    price bigint NOT NULL,
    restocked bigint NOT NULL,
    CONSTRAINT order_lines_check CHECK (((restocked >= 0) AND (restocked <= quantity))),
    CONSTRAINT order_lines_quantity_check CHECK ((quantity > 0))
);


--
-- Name: orders; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.orders (
    id bigint NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    cart_id text COLLATE pg_catalog."C"
);


--
-- Name: products; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.products (
    id text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    price bigint NOT NULL,
    stock bigint NOT NULL,
    active bigint NOT NULL,
    version bigint NOT NULL,
    CONSTRAINT products_price_check CHECK ((price > 0)),
    CONSTRAINT products_stock_check CHECK (((stock >= 0) AND (stock <= '9007199254740991'::bigint)))
)
WITH (fillfactor='30');


--
-- Name: refunds; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.refunds (
    transaction_id bigint NOT NULL,
    original bigint NOT NULL,
    refunded bigint NOT NULL,
    CONSTRAINT within_original CHECK (((refunded >= 0) AND (refunded <= original)))
);


--
-- Name: seals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.seals (
    last_id bigint NOT NULL,
    after_id bigint NOT NULL,
    at bigint NOT NULL,
    digest bytea NOT NULL,
    links bytea NOT NULL
);
ALTER TABLE ONLY public.seals ALTER COLUMN links SET STORAGE EXTERNAL;


--
-- Name: sekali_format; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sekali_format (
    version bigint NOT NULL
);


--
-- Name: stock_changes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.stock_changes (
    id bigint NOT NULL,
    product_id text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL,
    delta bigint NOT NULL,
    order_id bigint,
    key_id text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: topup_intents; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.topup_intents (
    id text NOT NULL COLLATE pg_catalog."C",
    wallet_id bigint NOT NULL,
    amount bigint NOT NULL,
    reference text COLLATE pg_catalog."C",
    metadata text COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    CONSTRAINT topup_intents_amount_check CHECK ((amount > 0))
);


--
-- Name: user_tokens; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.user_tokens (
    digest bytea NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    issuer bytea NOT NULL,
    expires_at bigint NOT NULL
);


--
-- Name: wallet_changes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.wallet_changes (
    wallet_id bigint NOT NULL,
    id bigint NOT NULL,
    at bigint NOT NULL,
    key_id text NOT NULL COLLATE pg_catalog."C",
    frozen bigint NOT NULL,
    overdraft_limit bigint NOT NULL,
    max_balance bigint
);


--
-- Name: wallet_marks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.wallet_marks (
    wallet_id bigint NOT NULL,
    transaction_id bigint NOT NULL,
    at bigint NOT NULL,
    kinds bigint NOT NULL
);


--
-- Name: webhook_deliveries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_deliveries (
    id bigint NOT NULL,
    webhook_id bigint NOT NULL,
    event_id bigint NOT NULL,
    event_type text NOT NULL COLLATE pg_catalog."C",
    event_at bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    attempts bigint NOT NULL,
    last_status_code bigint,
    last_error text COLLATE pg_catalog."C",
    next_attempt_at bigint,
    updated_at bigint NOT NULL,
    CONSTRAINT webhook_deliveries_check CHECK (((status = 'pending'::text) = (next_attempt_at IS NOT NULL)))
);


--
-- Name: webhooks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhooks (
    id bigint NOT NULL,
    slot bigint,
    url text NOT NULL COLLATE pg_catalog."C",
    events text COLLATE pg_catalog."C",
    secret text NOT NULL COLLATE pg_catalog."C",
    enabled bigint NOT NULL,
    created_at bigint NOT NULL,
    after_id bigint NOT NULL,
    last_delivery bigint NOT NULL,
    holder bigint,
    leased_until bigint NOT NULL
);


--
-- Data for Name: account_totals; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.account_totals VALUES
	('COIN', 'funding', '9007199254740991', '0'),
	('COIN', 'wallets', '0', '9007199254740991'),
	('IDR', 'funding', '6078359', '28300'),
	('IDR', 'payouts', '0', '10140'),
	('IDR', 'promotions', '904800', '500'),
	('IDR', 'revenue', '30900', '143260'),
	('IDR', 'wallets', '196270', '7028129'),
	('KWD', 'funding', '7040', '0'),
	('KWD', 'wallets', '0', '7040'),
	('USD', 'funding', '103040', '5'),
	('USD', 'payouts', '0', '10'),
	('USD', 'revenue', '200', '3496'),
	('USD', 'wallets', '3581', '103310');


--
-- Data for Name: api_keys; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.api_keys VALUES
	('key_fb7418beb2c2', '\x72409f1943081564848b3cd7152faa7d7cd8db9945cc41944e640a95264a2ecb', 'write', 'kasir é', 4102444811190, NULL),
	('key_bd479cfbb709', '\x414075cec645bca76cbbd60480417078eca5c69e311bce231bd6da64ce32f493', 'read', NULL, 4102444811235, NULL),
	('key_067aac94a659', '\xc502f59b2f23e99889228e38dd7d24f1c1377ef8b87d068c057a8a6cfefdab18', 'admin', 'owner', 4102444811267, NULL),
	('key_00e2292c793b', '\xcfc4da074c3ceb0b30de344f4373598a81ba319742eec7ab4680f62094a7ec5e', 'write', 'lost', 4102444811307, 4102444811397);


--
-- Data for Name: credits; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.credits VALUES
	(34603009, 1048577, 4733510400000, 857700),
	(157286406, 157286405, 4449488400000, 2000),
	(158334977, 2097153, 4575744000000, 230);


--
-- Data for Name: currencies; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.currencies VALUES
	('IDR', 0),
	('COIN', 0),
	('USD', 2),
	('KWD', 3);


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.events VALUES
	(37748738, 4102444815255, 'hold', 'created', '{"amount":4000,"currency":"IDR","hold_id":"hold_0000000002400001","reference":"Nota \"7\", kantin; é","user_id":"ana"}'),
	(38797314, 4102444815263, 'hold', 'created', '{"amount":300,"currency":"USD","hold_id":"hold_0000000002500001","reference":null,"user_id":"ana"}'),
	(39845890, 4102444815267, 'hold', 'created', '{"amount":4000,"currency":"IDR","hold_id":"hold_0000000002600001","reference":null,"user_id":"ana"}'),
	(40894466, 4102444815277, 'hold', 'captured', '{"amount":4000,"currency":"IDR","hold_id":"hold_0000000002600001","reference":null,"user_id":"ana"}'),
	(41943042, 4102444815283, 'hold', 'created', '{"amount":4000,"currency":"IDR","hold_id":"hold_0000000002800001","reference":null,"user_id":"ana"}'),
	(42991618, 4102444815287, 'hold', 'captured', '{"amount":4000,"currency":"IDR","hold_id":"hold_0000000002800001","reference":null,"user_id":"ana"}'),
	(44040194, 4102444815298, 'hold', 'created', '{"amount":300,"currency":"USD","hold_id":"hold_0000000002a00001","reference":null,"user_id":"ana"}'),
	(45088770, 4102444815303, 'hold', 'captured', '{"amount":300,"currency":"USD","hold_id":"hold_0000000002a00001","reference":null,"user_id":"ana"}'),
	(46137346, 4102444815311, 'hold', 'created', '{"amount":300,"currency":"USD","hold_id":"hold_0000000002c00001","reference":null,"user_id":"ana"}'),
	(47185922, 4102444815323, 'hold', 'captured', '{"amount":300,"currency":"USD","hold_id":"hold_0000000002c00001","reference":null,"user_id":"ana"}'),
	(48234498, 4102444815327, 'hold', 'created', '{"amount":4000,"currency":"IDR","hold_id":"hold_0000000002e00001","reference":null,"user_id":"ana"}'),
	(49283073, 4102444815336, 'hold', 'released', '{"amount":4000,"currency":"IDR","hold_id":"hold_0000000002e00001","reference":null,"user_id":"ana"}'),
	(51380226, 4102444815351, 'hold', 'created', '{"amount":4000,"currency":"IDR","hold_id":"hold_0000000003100001","reference":null,"user_id":"ana"}'),
	(52428801, 4102444817171, 'hold', 'expired', '{"amount":4000,"currency":"IDR","hold_id":"hold_0000000003100001","reference":null,"user_id":"ana"}'),
	(59768834, 4102444817343, 'anomaly', 'stock_drop', '{"key_id":"key_fb7418beb2c2","address":"127.0.0.1","after":325,"before":525,"product_id":"tea"}'),
	(60817410, 4102444817347, 'order', 'created', '{"order_id":"ord_0000000003a00001","transaction_id":"txn_0000000003a00001","user_id":"ana","cart_id":null,"currency":"IDR","amount":3000,"items":[{"product_id":"tea","quantity":1,"price":3000,"restocked":0}]}'),
	(61865986, 4102444817362, 'order', 'created', '{"order_id":"ord_0000000003b00001","transaction_id":"txn_0000000003b00001","user_id":"ana","cart_id":null,"currency":"IDR","amount":6000,"items":[{"product_id":"tea","quantity":2,"price":3000,"restocked":0}]}'),
	(62914562, 4102444817367, 'order', 'created', '{"order_id":"ord_0000000003c00001","transaction_id":"txn_0000000003c00001","user_id":"ana","cart_id":null,"currency":"USD","amount":499,"items":[{"product_id":"ebook","quantity":1,"price":499,"restocked":0}]}'),
	(63963138, 4102444817375, 'order', 'created', '{"order_id":"ord_0000000003d00001","transaction_id":"txn_0000000003d00001","user_id":"ana","cart_id":null,"currency":"USD","amount":499,"items":[{"product_id":"ebook","quantity":1,"price":499,"restocked":0}]}'),
	(65011714, 4102444817385, 'order', 'created', '{"order_id":"ord_0000000003e00001","transaction_id":"txn_0000000003e00001","user_id":"ana","cart_id":null,"currency":"IDR","amount":3000,"items":[{"product_id":"tea","quantity":1,"price":3000,"restocked":0}]}'),
	(66060290, 4102444817402, 'order', 'created', '{"order_id":"ord_0000000003f00001","transaction_id":"txn_0000000003f00001","user_id":"budi","cart_id":null,"currency":"IDR","amount":12000,"items":[{"product_id":"rice","quantity":1,"price":12000,"restocked":0}]}'),
	(67108866, 4102444817410, 'order', 'created', '{"order_id":"ord_0000000004000001","transaction_id":"txn_0000000004000001","user_id":"ana","cart_id":"cart-1","currency":"IDR","amount":21000,"items":[{"product_id":"rice","quantity":1,"price":12000,"restocked":0},{"product_id":"tea","quantity":3,"price":3000,"restocked":0}]}'),
	(68157442, 4102444817415, 'order', 'created', '{"order_id":"ord_0000000004100001","transaction_id":"txn_0000000004100001","user_id":"ana","cart_id":"cart-2","currency":"IDR","amount":21000,"items":[{"product_id":"rice","quantity":1,"price":12000,"restocked":0},{"product_id":"tea","quantity":3,"price":3000,"restocked":0}]}'),
	(69206018, 4102444817426, 'order', 'created', '{"order_id":"ord_0000000004200001","transaction_id":"txn_0000000004200001","user_id":"budi","cart_id":"cart-1","currency":"IDR","amount":6000,"items":[]}'),
	(70254594, 4102444817431, 'order', 'created', '{"order_id":"ord_0000000004300001","transaction_id":"txn_0000000004300001","user_id":"ana","cart_id":"cart-3","currency":"USD","amount":499,"items":[{"product_id":"ebook","quantity":1,"price":499,"restocked":0}]}'),
	(71303170, 4102444817443, 'order', 'created', '{"order_id":"ord_0000000004400001","transaction_id":"txn_0000000004400001","user_id":"ana","cart_id":"cart-4","currency":"USD","amount":499,"items":[{"product_id":"ebook","quantity":1,"price":499,"restocked":0}]}'),
	(72351746, 4102444817448, 'order', 'created', '{"order_id":"ord_0000000004500001","transaction_id":"txn_0000000004500001","user_id":"budi","cart_id":"keyless","currency":"IDR","amount":21000,"items":[{"product_id":"rice","quantity":1,"price":12000,"restocked":0},{"product_id":"tea","quantity":3,"price":3000,"restocked":0}]}'),
	(76546050, 4102444817505, 'order', 'created', '{"order_id":"ord_0000000004900001","transaction_id":"txn_0000000004900001","user_id":"ana","cart_id":null,"currency":"IDR","amount":3000,"items":[{"product_id":"tea","quantity":1,"price":3000,"restocked":0}]}'),
	(76546051, 4102444817505, 'job', 'succeeded', '{"job_id":"job_0000000004800001","status":"succeeded","user_id":"ana","product_id":"tea","quantity":1,"attempts":1,"order_id":"ord_0000000004900001","transaction_id":"txn_0000000004900001","error":null,"created_at":"2100-01-01T00:00:17.495Z","finished_at":"2100-01-01T00:00:17.505Z"}'),
	(78643201, 4102444817618, 'job', 'failed', '{"job_id":"job_0000000004a00001","status":"failed","user_id":"42","product_id":"tea","quantity":1,"attempts":1,"order_id":null,"transaction_id":null,"error":{"code":"insufficient_funds","detail":"The wallet has 43 available and this needs 3000."},"created_at":"2100-01-01T00:00:17.612Z","finished_at":"2100-01-01T00:00:17.618Z"}'),
	(79691777, 4102444817710, 'anomaly', 'webhook_disabled', '{"key_id":"webhooks","address":null,"webhook_id":"whk_01dd966202510001"}'),
	(82837505, 4102444817815, 'anomaly', 'constraint', '{"key_id":"jobs","address":null,"cause":"new row for relation \"orders\" violates check constraint \"planted\" (23514)","operation":"run_job"}'),
	(85983233, 4102444817824, 'anomaly', 'constraint', '{"key_id":"jobs","address":null,"cause":"new row for relation \"orders\" violates check constraint \"planted\" (23514)","operation":"run_job"}'),
	(89128961, 4102444817835, 'anomaly', 'constraint', '{"key_id":"jobs","address":null,"cause":"new row for relation \"orders\" violates check constraint \"planted\" (23514)","operation":"run_job"}'),
	(90177537, 4102444817838, 'job', 'parked', '{"job_id":"job_0000000004d00001","status":"parked","user_id":"budi","product_id":"tea","quantity":2,"attempts":3,"order_id":null,"transaction_id":null,"error":{"code":"internal_error","detail":"The purchase could not be stored; nothing was charged. See the server''s log."},"created_at":"2100-01-01T00:00:17.801Z","finished_at":"2100-01-01T00:00:17.838Z"}'),
	(91226114, 4102444818007, 'wallet', 'updated', '{"available":5000,"balance":0,"created_at":"2100-01-01T00:00:18.007Z","currency":"IDR","debt":0,"frozen":false,"held":0,"key_id":"key_fb7418beb2c2","max_balance":100000,"overdraft_limit":5000,"promotional":0,"user_id":"overdrawn","version":2,"withdrawable":5000}'),
	(93323266, 4102444818019, 'wallet', 'updated', '{"available":0,"balance":0,"created_at":"2100-01-01T00:00:18.019Z","currency":"IDR","debt":0,"frozen":false,"held":0,"key_id":"key_env","max_balance":10,"overdraft_limit":0,"promotional":0,"user_id":"frozen","version":2,"withdrawable":0}'),
	(94371841, 4102444818027, 'wallet', 'updated', '{"available":0,"balance":0,"created_at":"2100-01-01T00:00:18.019Z","currency":"IDR","debt":0,"frozen":true,"held":0,"key_id":"key_env","max_balance":null,"overdraft_limit":0,"promotional":0,"user_id":"frozen","version":3,"withdrawable":0}'),
	(102760451, 4102444818083, 'intent', 'paid', '{"intent_id":"ti_155785b3184d0f3fed1a8cf30665ec12","status":"paid","user_id":"ana","currency":"IDR","amount":10000,"reversed":0,"gateway":"stripe","payment_id":"pi_1","transaction_id":"txn_0000000006200002","reference":"Nota \"7\", kantin; é","metadata":{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]},"created_at":"2100-01-01T00:00:18.067Z"}'),
	(104857603, 4102444818099, 'intent', 'reversed', '{"intent_id":"ti_155785b3184d0f3fed1a8cf30665ec12","status":"paid","user_id":"ana","currency":"IDR","amount":10000,"reversed":2000,"gateway":"stripe","payment_id":"pi_1","transaction_id":"txn_0000000006200002","reference":"Nota \"7\", kantin; é","metadata":{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]},"created_at":"2100-01-01T00:00:18.067Z"}'),
	(109051907, 4102444818136, 'intent', 'reinstated', '{"intent_id":"ti_155785b3184d0f3fed1a8cf30665ec12","status":"paid","user_id":"ana","currency":"IDR","amount":10000,"reversed":0,"gateway":"stripe","payment_id":"pi_1","transaction_id":"txn_0000000006200002","reference":"Nota \"7\", kantin; é","metadata":{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]},"created_at":"2100-01-01T00:00:18.067Z"}'),
	(111149059, 4102444818152, 'intent', 'reversed', '{"intent_id":"ti_155785b3184d0f3fed1a8cf30665ec12","status":"paid","user_id":"ana","currency":"IDR","amount":10000,"reversed":3000,"gateway":"stripe","payment_id":"pi_1","transaction_id":"txn_0000000006200002","reference":"Nota \"7\", kantin; é","metadata":{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]},"created_at":"2100-01-01T00:00:18.067Z"}'),
	(113246211, 4102444818171, 'intent', 'reinstated', '{"intent_id":"ti_155785b3184d0f3fed1a8cf30665ec12","status":"paid","user_id":"ana","currency":"IDR","amount":10000,"reversed":0,"gateway":"stripe","payment_id":"pi_1","transaction_id":"txn_0000000006200002","reference":"Nota \"7\", kantin; é","metadata":{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]},"created_at":"2100-01-01T00:00:18.067Z"}'),
	(116391939, 4102444818200, 'intent', 'paid', '{"intent_id":"ti_295a4e042d7e74c37f5cd3225531bc9f","status":"paid","user_id":"debtor","currency":"IDR","amount":10000,"reversed":0,"gateway":"stripe","payment_id":"pi_2","transaction_id":"txn_0000000006f00002","reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.194Z"}'),
	(119537667, 4102444818220, 'intent', 'reversed', '{"intent_id":"ti_295a4e042d7e74c37f5cd3225531bc9f","status":"reversed","user_id":"debtor","currency":"IDR","amount":10000,"reversed":10000,"gateway":"stripe","payment_id":"pi_2","transaction_id":"txn_0000000006f00002","reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.194Z"}'),
	(119537668, 4102444818220, 'wallet', 'updated', '{"available":0,"balance":-9000,"created_at":"2100-01-01T00:00:18.194Z","currency":"IDR","debt":9000,"frozen":true,"held":0,"key_id":"stripe","max_balance":null,"overdraft_limit":0,"promotional":0,"user_id":"debtor","version":2,"withdrawable":0}'),
	(119537670, 4102444818220, 'wallet', 'indebted', '{"available":0,"balance":-9000,"created_at":"2100-01-01T00:00:18.194Z","currency":"IDR","debt":9000,"frozen":true,"held":0,"intent_id":"ti_295a4e042d7e74c37f5cd3225531bc9f","max_balance":null,"overdraft_limit":0,"promotional":0,"user_id":"debtor","version":2,"withdrawable":0}'),
	(122683394, 4102444818245, 'notification', 'unapplied', '{"notification_id":"ntf_0000000007500001","gateway":"stripe","type":"paid","status":"unapplied","reason":"mode_mismatch","detail":"This is a sandbox payment, and the installation is live.","intent_id":"ti_842d0b3ccb4c7b6c3117c8a2ae190b4a","payment_id":"pi_3","amount":10000,"currency":"IDR","transaction_id":null,"received_at":"2100-01-01T00:00:18.245Z"}'),
	(122683395, 4102444818245, 'anomaly', 'gateway_mismatch', '{"key_id":"stripe","address":"127.0.0.1","notification_id":"ntf_0000000007500001","gateway":"stripe","type":"paid","status":"unapplied","reason":"mode_mismatch","detail":"This is a sandbox payment, and the installation is live.","intent_id":"ti_842d0b3ccb4c7b6c3117c8a2ae190b4a","payment_id":"pi_3","amount":10000,"currency":"IDR","transaction_id":null,"received_at":"2100-01-01T00:00:18.245Z"}'),
	(125829123, 4102444818272, 'intent', 'paid', '{"intent_id":"ti_1b61af98bd974f5e9292aaf03d8713b9","status":"paid","user_id":"ana","currency":"USD","amount":1990,"reversed":0,"gateway":"xendit","payment_id":"inv-1","transaction_id":"txn_0000000007800002","reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.265Z"}'),
	(127926275, 4102444818284, 'intent', 'reversed', '{"intent_id":"ti_1b61af98bd974f5e9292aaf03d8713b9","status":"paid","user_id":"ana","currency":"USD","amount":1990,"reversed":5,"gateway":"xendit","payment_id":"inv-1","transaction_id":"txn_0000000007800002","reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.265Z"}'),
	(131072002, 4102444818311, 'notification', 'unapplied', '{"notification_id":"ntf_0000000007d00001","gateway":"xendit","type":"paid","status":"unapplied","reason":"amount_mismatch","detail":"9999.5 IDR cannot be counted in that currency''s smallest unit.","intent_id":"ti_294d3d3cc670e2b076c735bbf201c2d8","payment_id":"inv-2","amount":null,"currency":"IDR","transaction_id":null,"received_at":"2100-01-01T00:00:18.311Z"}'),
	(131072003, 4102444818311, 'anomaly', 'gateway_mismatch', '{"key_id":"xendit","address":"127.0.0.1","notification_id":"ntf_0000000007d00001","gateway":"xendit","type":"paid","status":"unapplied","reason":"amount_mismatch","detail":"9999.5 IDR cannot be counted in that currency''s smallest unit.","intent_id":"ti_294d3d3cc670e2b076c735bbf201c2d8","payment_id":"inv-2","amount":null,"currency":"IDR","transaction_id":null,"received_at":"2100-01-01T00:00:18.311Z"}'),
	(133169154, 4102444818330, 'notification', 'unapplied', '{"notification_id":"ntf_0000000007f00001","gateway":"xendit","type":"paid","status":"unapplied","reason":"unknown_intent","detail":"There is no top-up intent another shop’s \"order\".","intent_id":"another shop’s \"order\"","payment_id":"inv-3","amount":10000,"currency":"IDR","transaction_id":null,"received_at":"2100-01-01T00:00:18.330Z"}'),
	(133169155, 4102444818330, 'anomaly', 'gateway_mismatch', '{"key_id":"xendit","address":"127.0.0.1","notification_id":"ntf_0000000007f00001","gateway":"xendit","type":"paid","status":"unapplied","reason":"unknown_intent","detail":"There is no top-up intent another shop’s \"order\".","intent_id":"another shop’s \"order\"","payment_id":"inv-3","amount":10000,"currency":"IDR","transaction_id":null,"received_at":"2100-01-01T00:00:18.330Z"}'),
	(135266305, 4102444818338, 'notification', 'dismissed', '{"amount":10000,"currency":"IDR","detail":"There is no top-up intent another shop’s \"order\".","gateway":"xendit","intent_id":"another shop’s \"order\"","key_id":"key_env","notification_id":"ntf_0000000007f00001","payment_id":"inv-3","reason":"unknown_intent","received_at":"2100-01-01T00:00:18.330Z","status":"dismissed","transaction_id":null,"type":"paid"}'),
	(137363457, 4102444818349, 'wallet', 'updated', '{"available":0,"balance":0,"created_at":"2100-01-01T00:00:18.347Z","currency":"IDR","debt":0,"frozen":true,"held":0,"key_id":"key_env","max_balance":null,"overdraft_limit":0,"promotional":0,"user_id":"waiting","version":2,"withdrawable":0}'),
	(138412034, 4102444818356, 'notification', 'unapplied', '{"notification_id":"ntf_0000000008400001","gateway":"xendit","type":"paid","status":"unapplied","reason":"wallet_frozen","detail":"The wallet of waiting is frozen. Unfreeze it with PATCH /wallets/{user_id}.","intent_id":"ti_a3d6fdadda4b00b05862bf0810c4778e","payment_id":"inv-4","amount":10000,"currency":"IDR","transaction_id":null,"received_at":"2100-01-01T00:00:18.356Z"}'),
	(138412035, 4102444818356, 'anomaly', 'gateway_mismatch', '{"key_id":"xendit","address":"127.0.0.1","notification_id":"ntf_0000000008400001","gateway":"xendit","type":"paid","status":"unapplied","reason":"wallet_frozen","detail":"The wallet of waiting is frozen. Unfreeze it with PATCH /wallets/{user_id}.","intent_id":"ti_a3d6fdadda4b00b05862bf0810c4778e","payment_id":"inv-4","amount":10000,"currency":"IDR","transaction_id":null,"received_at":"2100-01-01T00:00:18.356Z"}'),
	(141557763, 4102444818383, 'intent', 'paid', '{"intent_id":"ti_ba4c15cd2fc1be55db3310176c1ba321","status":"paid","user_id":"budi","currency":"IDR","amount":10000,"reversed":0,"gateway":"midtrans","payment_id":"tx-ti_ba4c15cd2fc1be55db3310176c1ba321","transaction_id":"txn_0000000008700002","reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.371Z"}'),
	(143654915, 4102444818407, 'intent', 'reversed', '{"intent_id":"ti_ba4c15cd2fc1be55db3310176c1ba321","status":"paid","user_id":"budi","currency":"IDR","amount":10000,"reversed":2500,"gateway":"midtrans","payment_id":"tx-ti_ba4c15cd2fc1be55db3310176c1ba321","transaction_id":"txn_0000000008700002","reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.371Z"}'),
	(146800643, 4102444818433, 'intent', 'paid', '{"intent_id":"ti_ee81760122cdd55b462eaaf7ef35e641","status":"paid","user_id":"budi","currency":"IDR","amount":10000,"reversed":0,"gateway":"midtrans","payment_id":"tx-ti_ee81760122cdd55b462eaaf7ef35e641","transaction_id":"txn_0000000008c00002","reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.419Z"}'),
	(148897795, 4102444818451, 'intent', 'reversed', '{"intent_id":"ti_ee81760122cdd55b462eaaf7ef35e641","status":"reversed","user_id":"budi","currency":"IDR","amount":10000,"reversed":10000,"gateway":"midtrans","payment_id":"tx-ti_ee81760122cdd55b462eaaf7ef35e641","transaction_id":"txn_0000000008c00002","reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.419Z"}'),
	(152043522, 4102444818482, 'notification', 'unapplied', '{"notification_id":"ntf_0000000009100001","gateway":"midtrans","type":"unconfirmed","status":"unapplied","reason":"unconfirmed","detail":"Midtrans''s status API did not confirm this order: it has no such order.","intent_id":"ti_6d4d9543a8b3b6cf09f003412f37e880","payment_id":"ti_6d4d9543a8b3b6cf09f003412f37e880","amount":null,"currency":null,"transaction_id":null,"received_at":"2100-01-01T00:00:18.482Z"}'),
	(152043523, 4102444818482, 'anomaly', 'gateway_mismatch', '{"key_id":"midtrans","address":"127.0.0.1","notification_id":"ntf_0000000009100001","gateway":"midtrans","type":"unconfirmed","status":"unapplied","reason":"unconfirmed","detail":"Midtrans''s status API did not confirm this order: it has no such order.","intent_id":"ti_6d4d9543a8b3b6cf09f003412f37e880","payment_id":"ti_6d4d9543a8b3b6cf09f003412f37e880","amount":null,"currency":null,"transaction_id":null,"received_at":"2100-01-01T00:00:18.482Z"}'),
	(158334982, 4102444818597, 'hold', 'created', '{"amount":40,"currency":"IDR","hold_id":"hold_0000000009700005","reference":null,"user_id":"budi"}'),
	(158334984, 4102444818597, 'hold', 'created', '{"amount":30,"currency":"IDR","hold_id":"hold_0000000009700007","reference":null,"user_id":"budi"}'),
	(158334986, 4102444818597, 'order', 'created', '{"order_id":"ord_0000000009700009","transaction_id":"txn_0000000009700009","user_id":"budi","cart_id":null,"currency":"IDR","amount":3000,"items":[{"product_id":"tea","quantity":1,"price":3000,"restocked":0}]}'),
	(158334988, 4102444818597, 'order', 'created', '{"order_id":"ord_000000000970000b","transaction_id":"txn_000000000970000b","user_id":"budi","cart_id":"batch","currency":"IDR","amount":20,"items":[]}'),
	(159383555, 4102444818607, 'hold', 'captured', '{"amount":40,"currency":"IDR","hold_id":"hold_0000000009700005","reference":null,"user_id":"budi"}'),
	(159383556, 4102444818607, 'hold', 'released', '{"amount":30,"currency":"IDR","hold_id":"hold_0000000009700007","reference":null,"user_id":"budi"}');


--
-- Data for Name: gateway_notifications; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.gateway_notifications VALUES
	(102760449, '\x7da49fe1a51adcc46a43a7b2e4ef66c63609929351bb5620d7237d0937c038a2', 4102444818083, 'stripe', 0, 'paid', 'pi_1', NULL, 'ti_155785b3184d0f3fed1a8cf30665ec12', NULL, '10000', 'IDR', NULL, NULL, 'applied', NULL, NULL, 102760450),
	(104857601, '\xf69e835f301f0ad6d880779e9e9aba61464cf40033226e20408c08b3993d4158', 4102444818099, 'stripe', 0, 'refund', 'pi_1', NULL, NULL, 're_1', '2000', 'IDR', NULL, NULL, 'applied', NULL, NULL, 102760450),
	(106954753, '\xadee973aed313e4f136a315d398cefbc314b2e87714834ccecf69886496fb444', 4102444818123, 'stripe', 0, 'refund_total', 'pi_1', NULL, NULL, NULL, '2000', 'IDR', 1800000003000, NULL, 'applied', NULL, NULL, 102760450),
	(109051905, '\xbb403c48a898a0240ae60c5f235b43567242433b8078865297bb1858f6c3e85b', 4102444818136, 'stripe', 0, 'refund_failed', 'pi_1', NULL, NULL, 're_1', '2000', 'IDR', 1800000004000, 1800000001000, 'applied', NULL, NULL, 102760450),
	(111149057, '\xc19291ee7e80d5183a6b328a82449aa5c4f36393273fbe268bc6bf4fe397a425', 4102444818152, 'stripe', 0, 'chargeback', 'pi_1', NULL, NULL, 'dp_1', '3000', 'IDR', NULL, NULL, 'applied', NULL, NULL, 102760450),
	(113246209, '\xd58c4d934d2c491531f65bfb6f2fc6598f39a5889b19d58876059708a7dac7fb', 4102444818171, 'stripe', 0, 'chargeback_won', 'pi_1', NULL, NULL, 'dp_1', '3000', 'IDR', NULL, NULL, 'applied', NULL, NULL, 102760450),
	(116391937, '\x7c1ff7744dcdbb275a1f04be2504eda5b679f7492a1a1556904fad764dc65e71', 4102444818200, 'stripe', 0, 'paid', 'pi_2', NULL, 'ti_295a4e042d7e74c37f5cd3225531bc9f', NULL, '10000', 'IDR', NULL, NULL, 'applied', NULL, NULL, 116391938),
	(119537665, '\xc12b74e8d5fb0a79a97d0beb7656c387d576df98daf8a7319331fa6cf3250a3a', 4102444818220, 'stripe', 0, 'chargeback', 'pi_2', NULL, NULL, 'dp_2', '10000', 'IDR', NULL, NULL, 'applied', NULL, NULL, 116391938),
	(122683393, '\x7057b46973cb133386152fa10266787f00464e86d3ba36d2c6d532b0fcafa9dd', 4102444818245, 'stripe', 1, 'paid', 'pi_3', NULL, 'ti_842d0b3ccb4c7b6c3117c8a2ae190b4a', NULL, '10000', 'IDR', NULL, NULL, 'unapplied', 'mode_mismatch', 'This is a sandbox payment, and the installation is live.', NULL),
	(125829121, '\xc463ca722bdb0556f6741771e29e36baa5a11fd55facee4e3a1cc15a14177b21', 4102444818272, 'xendit', 0, 'paid', 'inv-1', 'py-1', 'ti_1b61af98bd974f5e9292aaf03d8713b9', NULL, '19.9', 'USD', NULL, NULL, 'applied', NULL, NULL, 125829122),
	(127926273, '\xaa49787f0bb940cee204073750f87344abed45f5bb46b956e394da7edfe3ba9a', 4102444818284, 'xendit', 0, 'refund', 'inv-1', NULL, NULL, 'rfd-1', '0.05', 'USD', NULL, NULL, 'applied', NULL, NULL, 125829122),
	(131072001, '\x44baabd6a027c782196d326f95955e903bd43af53894eed7237181bcb7b49c5e', 4102444818311, 'xendit', 0, 'paid', 'inv-2', NULL, 'ti_294d3d3cc670e2b076c735bbf201c2d8', NULL, '9999.5', 'IDR', NULL, NULL, 'unapplied', 'amount_mismatch', '9999.5 IDR cannot be counted in that currency''s smallest unit.', NULL),
	(133169153, '\x31ee48ac52d3f58ff8f7fea742f1b3a749fdfde9074ce40fa77ce31e14447b80', 4102444818330, 'xendit', 0, 'paid', 'inv-3', NULL, 'another shop’s "order"', NULL, '10000', 'IDR', NULL, NULL, 'dismissed', 'unknown_intent', 'There is no top-up intent another shop’s "order".', NULL),
	(138412033, '\xa3d96a137a7a8acadce84a091a1ca852c76878164f64d28775ad5e2cb8ae2b84', 4102444818356, 'xendit', 0, 'paid', 'inv-4', NULL, 'ti_a3d6fdadda4b00b05862bf0810c4778e', NULL, '10000', 'IDR', NULL, NULL, 'unapplied', 'wallet_frozen', 'The wallet of waiting is frozen. Unfreeze it with PATCH /wallets/{user_id}.', NULL),
	(141557761, '\x691b4211cb0dba367fa24732613706d28337fb4cf48c0357be173c5b08d6565e', 4102444818383, 'midtrans', 0, 'paid', 'tx-ti_ba4c15cd2fc1be55db3310176c1ba321', NULL, 'ti_ba4c15cd2fc1be55db3310176c1ba321', NULL, '10000', 'IDR', NULL, NULL, 'applied', NULL, NULL, 141557762),
	(143654913, '\xf10e68c4d3c811429a596ef114e8e6510515eaeae67f3d91ef8b5d269523879d', 4102444818407, 'midtrans', 0, 'refund_total', 'tx-ti_ba4c15cd2fc1be55db3310176c1ba321', NULL, 'ti_ba4c15cd2fc1be55db3310176c1ba321', NULL, '2500', 'IDR', NULL, NULL, 'applied', NULL, NULL, 141557762),
	(146800641, '\x04aa81f2f5a622cc0aea371447642425a19bfa43a627e2770030b85eb4ec630a', 4102444818433, 'midtrans', 0, 'paid', 'tx-ti_ee81760122cdd55b462eaaf7ef35e641', NULL, 'ti_ee81760122cdd55b462eaaf7ef35e641', NULL, '10000', 'IDR', NULL, NULL, 'applied', NULL, NULL, 146800642),
	(148897793, '\x04f1b1f6d91b6475303f38d4d6115c8d05df9aad939cff4f2d00227e7827750a', 4102444818451, 'midtrans', 0, 'voided', 'tx-ti_ee81760122cdd55b462eaaf7ef35e641', NULL, 'ti_ee81760122cdd55b462eaaf7ef35e641', NULL, '10000', 'IDR', NULL, NULL, 'applied', NULL, NULL, 146800642),
	(152043521, '\xcd27d27f18de4ab39636d249ac9e3e0985da7d3f0e4d676f4439e6e9babe9733', 4102444818482, 'midtrans', 0, 'unconfirmed', 'ti_6d4d9543a8b3b6cf09f003412f37e880', NULL, 'ti_6d4d9543a8b3b6cf09f003412f37e880', NULL, NULL, NULL, NULL, NULL, 'unapplied', 'unconfirmed', 'Midtrans''s status API did not confirm this order: it has no such order.', NULL);


--
-- Data for Name: gateway_payments; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.gateway_payments VALUES
	(102760450, 'stripe', 'pi_1', 'ti_155785b3184d0f3fed1a8cf30665ec12', 0),
	(116391938, 'stripe', 'pi_2', 'ti_295a4e042d7e74c37f5cd3225531bc9f', 10000),
	(125829122, 'xendit', 'inv-1', 'ti_1b61af98bd974f5e9292aaf03d8713b9', 5),
	(141557762, 'midtrans', 'tx-ti_ba4c15cd2fc1be55db3310176c1ba321', 'ti_ba4c15cd2fc1be55db3310176c1ba321', 2500),
	(146800642, 'midtrans', 'tx-ti_ee81760122cdd55b462eaaf7ef35e641', 'ti_ee81760122cdd55b462eaaf7ef35e641', 10000);


--
-- Data for Name: holds; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.holds VALUES
	(37748737, 1048577, 4000, '[{"credit":"txn_0000000002000001","amount":200,"expires_at":"2110-06-01T00:00:00.123Z"},{"credit":"txn_0000000002100001","amount":3800,"expires_at":"2120-01-01T00:00:00.000Z"}]', 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}', 4102444815255, 4134067215255, 'held', NULL),
	(38797313, 3145729, 300, NULL, NULL, NULL, 4102444815263, 4103049615263, 'held', NULL),
	(39845889, 1048577, 4000, '[{"credit":"txn_0000000002100001","amount":4000,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL, 4102444815267, 4103049615267, 'captured', 40894465),
	(41943041, 1048577, 4000, '[{"credit":"txn_0000000002100001","amount":4000,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL, 4102444815283, 4103049615283, 'captured', 42991617),
	(44040193, 3145729, 300, NULL, NULL, NULL, 4102444815298, 4103049615298, 'captured', 45088769),
	(46137345, 3145729, 300, NULL, NULL, NULL, 4102444815311, 4103049615311, 'captured', 47185921),
	(48234497, 1048577, 4000, '[{"credit":"txn_0000000002100001","amount":4000,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL, 4102444815327, 4103049615327, 'released', NULL),
	(51380225, 1048577, 4000, '[{"credit":"txn_0000000002100001","amount":4000,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL, 4102444815351, 4102444816351, 'expired', NULL),
	(158334981, 2097153, 40, '[{"credit":"txn_0000000009700001","amount":40,"expires_at":"2115-01-01T00:00:00.000Z"}]', NULL, NULL, 4102444818597, 4103049618597, 'captured', 159383554),
	(158334983, 2097153, 30, '[{"credit":"txn_0000000009700001","amount":30,"expires_at":"2115-01-01T00:00:00.000Z"}]', NULL, NULL, 4102444818597, 4103049618597, 'released', NULL);


--
-- Data for Name: idempotency_keys; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.idempotency_keys VALUES
	(1048579, '', 'topup', '\x8a93c93c990e608d2663aced4362769d', 200, '{"status":"success","transaction_id":"txn_0000000000100002","user_id":"ana","currency":"IDR","amount":5000000,"new_balance":5000000,"processed_at":"2100-01-01T00:00:11.456Z"}', NULL),
	(2097155, '', 'topup-noted', '\x8b8b590d512416ff6681bb04b0afe29d', 200, '{"status":"success","transaction_id":"txn_0000000000200002","user_id":"budi","currency":"IDR","amount":900000,"new_balance":900000,"processed_at":"2100-01-01T00:00:11.467Z"}', NULL),
	(3145731, '', 'topup-usd', '\x4d7e637661193b286a39f483f49ba24b', 200, '{"status":"success","transaction_id":"txn_0000000000300002","user_id":"ana","currency":"USD","amount":100000,"new_balance":100000,"processed_at":"2100-01-01T00:00:11.475Z"}', NULL),
	(4194307, '', 'topup-kwd', '\xa255402846071752cf3e944d91003b2d', 200, '{"status":"success","transaction_id":"txn_0000000000400002","user_id":"budi","currency":"KWD","amount":7040,"new_balance":7040,"processed_at":"2100-01-01T00:00:11.483Z"}', NULL),
	(5242883, '', 'topup-most', '\xa70cc37ef920b15da566199e5460536f', 200, '{"status":"success","transaction_id":"txn_0000000000500002","user_id":"budi","currency":"COIN","amount":9007199254740991,"new_balance":9007199254740991,"processed_at":"2100-01-01T00:00:11.487Z"}', NULL),
	(6291459, '', 'a quoted key', '\x724bd03eb9e918244e6a038ba75b21ab', 200, '{"status":"success","transaction_id":"txn_0000000000600002","user_id":"42","currency":"IDR","amount":42,"new_balance":42,"processed_at":"2100-01-01T00:00:11.491Z"}', NULL),
	(7340034, '', 'kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk', '\x814524d11c9f27b8a7560392ce38fe4c', 200, '{"status":"success","transaction_id":"txn_0000000000700001","user_id":"42","currency":"IDR","amount":1,"new_balance":43,"processed_at":"2100-01-01T00:00:11.501Z"}', NULL),
	(8388611, '', 'topup-lookalike-0', '\x5f727569ae961f2cf29eaadc352bf415', 200, '{"status":"success","transaction_id":"txn_0000000000800002","user_id":"ana ","currency":"IDR","amount":1000,"new_balance":1000,"processed_at":"2100-01-01T00:00:11.516Z"}', NULL),
	(9437187, '', 'topup-lookalike-1', '\x4ab6eb20f2888300c8918069ee3edefe', 200, '{"status":"success","transaction_id":"txn_0000000000900002","user_id":" ana","currency":"IDR","amount":1001,"new_balance":1001,"processed_at":"2100-01-01T00:00:11.524Z"}', NULL),
	(10485763, '', 'topup-lookalike-2', '\x74f2e2fa1d77ef40829dbe6108bbf84e', 200, '{"status":"success","transaction_id":"txn_0000000000a00002","user_id":"Ana","currency":"IDR","amount":1002,"new_balance":1002,"processed_at":"2100-01-01T00:00:11.534Z"}', NULL),
	(11534339, '', 'topup-lookalike-3', '\xd1933d93d1b6f77014272c1043e9e905', 200, '{"status":"success","transaction_id":"txn_0000000000b00002","user_id":"José","currency":"IDR","amount":1003,"new_balance":1003,"processed_at":"2100-01-01T00:00:11.539Z"}', NULL),
	(12582915, '', 'topup-lookalike-4', '\xd8ceb0df56a4b0edfe6a1c4218729c76', 200, '{"status":"success","transaction_id":"txn_0000000000c00002","user_id":"José","currency":"IDR","amount":1004,"new_balance":1004,"processed_at":"2100-01-01T00:00:11.543Z"}', NULL),
	(13631491, '', 'topup-lookalike-5', '\x9a45686858aa56bc5ff55f46ed0b112f', 200, '{"status":"success","transaction_id":"txn_0000000000d00002","user_id":"=o''neil/😀","currency":"IDR","amount":1005,"new_balance":1005,"processed_at":"2100-01-01T00:00:11.547Z"}', NULL),
	(14680067, '', 'topup-lookalike-6', '\x0304a2b1fe3f38b8c21179651e034f91', 200, '{"status":"success","transaction_id":"txn_0000000000e00002","user_id":"a​na","currency":"IDR","amount":1006,"new_balance":1006,"processed_at":"2100-01-01T00:00:11.554Z"}', NULL),
	(15728642, '', 'charge', '\xee0f8632f6343f2bf163925192fd2fba', 200, '{"status":"success","transaction_id":"txn_0000000000f00001","user_id":"ana","currency":"IDR","amount":20000,"new_balance":4980000,"processed_at":"2100-01-01T00:00:11.560Z"}', NULL),
	(16777218, '', 'charge-noted', '\x9f07b7939ab10c04a85c3a707c1fa300', 200, '{"status":"success","transaction_id":"txn_0000000001000001","user_id":"ana","currency":"IDR","amount":3000,"new_balance":4977000,"processed_at":"2100-01-01T00:00:11.567Z"}', NULL),
	(17825794, '', 'charge-usd', '\x1079c7abe06279f84affa8008b9cb47c', 200, '{"status":"success","transaction_id":"txn_0000000001100001","user_id":"ana","currency":"USD","amount":900,"new_balance":99100,"processed_at":"2100-01-01T00:00:11.571Z"}', NULL),
	(18874370, '', 'withdraw', '\x7f4e7255415df983e692f65aa42b0665', 200, '{"status":"success","transaction_id":"txn_0000000001200001","user_id":"ana","currency":"IDR","amount":10000,"new_balance":4967000,"processed_at":"2100-01-01T00:00:11.578Z"}', NULL),
	(19922946, '', 'withdraw-usd', '\x84d6be4e35621f656d21e68ab754655a', 200, '{"status":"success","transaction_id":"txn_0000000001300001","user_id":"ana","currency":"USD","amount":10,"new_balance":99090,"processed_at":"2100-01-01T00:00:11.583Z"}', NULL),
	(20971522, '', 'transfer', '\x1d79d7776f89264701c20dcde641eee9', 200, '{"status":"success","transaction_id":"txn_0000000001400001","user_id":"ana","currency":"IDR","amount":7000,"new_balance":4960000,"processed_at":"2100-01-01T00:00:11.586Z","from_user_id":"ana","to_user_id":"budi"}', NULL),
	(23068674, '', 'transfer-usd', '\x039f52bf8778e9f315a4d9f036fa44ba', 200, '{"status":"success","transaction_id":"txn_0000000001600001","user_id":"ana","currency":"USD","amount":70,"new_balance":99020,"processed_at":"2100-01-01T00:00:11.599Z","from_user_id":"ana","to_user_id":"budi"}', NULL),
	(24117250, '', 'refund-part', '\x43d62e5ca62a6a26d8928a7de73b12d6', 200, '{"status":"success","transaction_id":"txn_0000000001700001","user_id":"ana","currency":"IDR","amount":5000,"new_balance":4965000,"processed_at":"2100-01-01T00:00:11.603Z","original_transaction_id":"txn_0000000000f00001","refunded_total":5000}', NULL),
	(25165826, '', 'refund-idr', '\x55f7e967b9d9a5b6b98b0ec2c77b85cb', 200, '{"status":"success","transaction_id":"txn_0000000001800001","user_id":"ana","currency":"IDR","amount":1000,"new_balance":4966000,"processed_at":"2100-01-01T00:00:11.612Z","original_transaction_id":"txn_0000000000f00001","refunded_total":6000}', NULL),
	(26214402, '', 'refund-usd-unsaid', '\x603865b7574c6230ccfcfdfebea2e560', 200, '{"status":"success","transaction_id":"txn_0000000001900001","user_id":"ana","currency":"USD","amount":100,"new_balance":99120,"processed_at":"2100-01-01T00:00:11.619Z","original_transaction_id":"txn_0000000001100001","refunded_total":100}', NULL),
	(27262978, '', 'refund-usd-said', '\xa495ded983cfcf5f679571cc591ae333', 200, '{"status":"success","transaction_id":"txn_0000000001a00001","user_id":"ana","currency":"USD","amount":100,"new_balance":99220,"processed_at":"2100-01-01T00:00:11.627Z","original_transaction_id":"txn_0000000001100001","refunded_total":200}', NULL),
	(28311554, '', 'refund-transfer', '\x3c22da52538575c3ae9096fe90cb85f1', 200, '{"status":"success","transaction_id":"txn_0000000001b00001","user_id":"ana","currency":"IDR","amount":7000,"new_balance":4973000,"processed_at":"2100-01-01T00:00:11.635Z","original_transaction_id":"txn_0000000001400001","refunded_total":7000}', NULL),
	(29360130, '', 'topup-mistaken', '\x39d930b48373a94a2a54e185bf7f4400', 200, '{"status":"success","transaction_id":"txn_0000000001c00001","user_id":"budi","currency":"IDR","amount":800,"new_balance":900800,"processed_at":"2100-01-01T00:00:11.643Z"}', NULL),
	(30408706, '', 'refund-topup', '\x47995fc62f9d88ef26ae95c6165d36d3', 200, '{"status":"success","transaction_id":"txn_0000000001d00001","user_id":"budi","currency":"IDR","amount":800,"new_balance":900000,"processed_at":"2100-01-01T00:00:11.647Z","original_transaction_id":"txn_0000000001c00001","refunded_total":800}', NULL),
	(31457282, '', 'credit-brief', '\xc8420d1b702e9d68d66f21b5776ccd17', 200, '{"status":"success","transaction_id":"txn_0000000001e00001","user_id":"ana","currency":"IDR","amount":500,"new_balance":4973500,"processed_at":"2100-01-01T00:00:11.656Z","expires_at":"2100-01-01T00:00:14.654Z"}', NULL),
	(33554434, '', 'credit-zoned', '\x00803ec236a461dcf7aed956e46f8fad', 200, '{"status":"success","transaction_id":"txn_0000000002000001","user_id":"ana","currency":"IDR","amount":2000,"new_balance":4975000,"processed_at":"2100-01-01T00:00:15.233Z","expires_at":"2110-06-01T00:00:00.123Z"}', NULL),
	(34603010, '', 'credit-utc', '\x8d558cd969fef48d4e83f7ca269a9235', 200, '{"status":"success","transaction_id":"txn_0000000002100001","user_id":"ana","currency":"IDR","amount":900000,"new_balance":5875000,"processed_at":"2100-01-01T00:00:15.239Z","expires_at":"2120-01-01T00:00:00.000Z"}', NULL),
	(35651586, '', 'charge-credits', '\x399d2cae3658e6b26f56a3838d874157', 200, '{"status":"success","transaction_id":"txn_0000000002200001","user_id":"ana","currency":"IDR","amount":2500,"new_balance":5872500,"processed_at":"2100-01-01T00:00:15.244Z"}', NULL),
	(36700162, '', 'refund-credits', '\x3b63b8a1fd216fd46730a40b6cfdfb87', 200, '{"status":"success","transaction_id":"txn_0000000002300001","user_id":"ana","currency":"IDR","amount":700,"new_balance":5873200,"processed_at":"2100-01-01T00:00:15.248Z","original_transaction_id":"txn_0000000002200001","refunded_total":700}', NULL),
	(37748739, '', 'hold-open', '\x5e0ba1133a0b64a36c4d9e442fbdc550', 200, '{"status":"success","hold_id":"hold_0000000002400001","user_id":"ana","currency":"IDR","amount":4000,"expires_at":"2101-01-02T00:00:15.255Z","new_balance":5873200,"held":4000,"available":5869200,"processed_at":"2100-01-01T00:00:15.255Z"}', NULL),
	(38797315, '', 'hold-open-usd', '\x01be72b466000325ef65506eb525acf8', 200, '{"status":"success","hold_id":"hold_0000000002500001","user_id":"ana","currency":"USD","amount":300,"expires_at":"2100-01-08T00:00:15.263Z","new_balance":99220,"held":300,"available":98920,"processed_at":"2100-01-01T00:00:15.263Z"}', NULL),
	(39845891, '', 'hold-captured', '\x9e97789deb9bf8c2a0d58fc6ba36e86c', 200, '{"status":"success","hold_id":"hold_0000000002600001","user_id":"ana","currency":"IDR","amount":4000,"expires_at":"2100-01-08T00:00:15.267Z","new_balance":5873200,"held":8000,"available":5865200,"processed_at":"2100-01-01T00:00:15.267Z"}', NULL),
	(40894467, '', 'capture', '\xb1e55c151b644e3e9f2fb1310de2c1aa', 200, '{"status":"success","transaction_id":"txn_0000000002700001","user_id":"ana","currency":"IDR","amount":4000,"new_balance":5869200,"processed_at":"2100-01-01T00:00:15.277Z","hold_id":"hold_0000000002600001"}', NULL),
	(41943043, '', 'hold-part', '\x9e97789deb9bf8c2a0d58fc6ba36e86c', 200, '{"status":"success","hold_id":"hold_0000000002800001","user_id":"ana","currency":"IDR","amount":4000,"expires_at":"2100-01-08T00:00:15.283Z","new_balance":5869200,"held":8000,"available":5861200,"processed_at":"2100-01-01T00:00:15.283Z"}', NULL),
	(42991619, '', 'capture-part', '\xfa8705ff0fb69bad7cf155e139368791', 200, '{"status":"success","transaction_id":"txn_0000000002900001","user_id":"ana","currency":"IDR","amount":1500,"new_balance":5867700,"processed_at":"2100-01-01T00:00:15.287Z","hold_id":"hold_0000000002800001"}', NULL),
	(44040195, '', 'hold-usd-1', '\x01be72b466000325ef65506eb525acf8', 200, '{"status":"success","hold_id":"hold_0000000002a00001","user_id":"ana","currency":"USD","amount":300,"expires_at":"2100-01-08T00:00:15.298Z","new_balance":99220,"held":600,"available":98620,"processed_at":"2100-01-01T00:00:15.298Z"}', NULL),
	(45088771, '', 'capture-usd-unsaid', '\xc91ebfd86c03aee999b6bea761898fbc', 200, '{"status":"success","transaction_id":"txn_0000000002b00001","user_id":"ana","currency":"USD","amount":300,"new_balance":98920,"processed_at":"2100-01-01T00:00:15.303Z","hold_id":"hold_0000000002a00001"}', NULL),
	(46137347, '', 'hold-usd-2', '\x01be72b466000325ef65506eb525acf8', 200, '{"status":"success","hold_id":"hold_0000000002c00001","user_id":"ana","currency":"USD","amount":300,"expires_at":"2100-01-08T00:00:15.311Z","new_balance":98920,"held":600,"available":98320,"processed_at":"2100-01-01T00:00:15.311Z"}', NULL),
	(47185923, '', 'capture-usd-said', '\xabeb15e712668c5c607752517807bb4d', 200, '{"status":"success","transaction_id":"txn_0000000002d00001","user_id":"ana","currency":"USD","amount":300,"new_balance":98620,"processed_at":"2100-01-01T00:00:15.323Z","hold_id":"hold_0000000002c00001"}', NULL),
	(48234499, '', 'hold-released', '\x9e97789deb9bf8c2a0d58fc6ba36e86c', 200, '{"status":"success","hold_id":"hold_0000000002e00001","user_id":"ana","currency":"IDR","amount":4000,"expires_at":"2100-01-08T00:00:15.327Z","new_balance":5867700,"held":8000,"available":5859700,"processed_at":"2100-01-01T00:00:15.327Z"}', NULL),
	(49283074, '', 'release', '\xe4fd0990df81c33ad366c21813179420', 200, '{"status":"success","hold_id":"hold_0000000002e00001","user_id":"ana","currency":"IDR","amount":4000,"expires_at":"2100-01-08T00:00:15.327Z","new_balance":5867700,"held":4000,"available":5863700,"processed_at":"2100-01-01T00:00:15.336Z"}', NULL),
	(50331649, '', 'refused-capture', '\x2087af2646836f26ff48e7c38ed28de2', 409, '{"type":"about:blank","title":"Conflict","status":409,"code":"hold_closed","detail":"Hold hold_0000000002e00001 is already released."}', 4102531215347),
	(51380227, '', 'hold-brief', '\xa68e5b7ba1400c2c8813b8a27e872e67', 200, '{"status":"success","hold_id":"hold_0000000003100001","user_id":"ana","currency":"IDR","amount":4000,"expires_at":"2100-01-01T00:00:16.351Z","new_balance":5867700,"held":8000,"available":5859700,"processed_at":"2100-01-01T00:00:15.351Z"}', NULL),
	(53477379, '', 'product', '\xbb44cbb9690fa6e06463369032c940b9', 201, '{"id":"tea","currency":"IDR","created_at":"2100-01-01T00:00:17.282Z","name":"Teh \"manis\" é","price":3000,"stock":500,"active":true,"version":1}', NULL),
	(54525955, '', 'product-idr', '\x12a4c1e0d5fdc35a2c454c923e379379', 201, '{"id":"rice","currency":"IDR","created_at":"2100-01-01T00:00:17.291Z","name":"Nasi","price":12000,"stock":50,"active":true,"version":1}', NULL),
	(55574531, '', 'product-usd', '\x301db092a2eae4b704d9dc1b4394487c', 201, '{"id":"ebook","currency":"USD","created_at":"2100-01-01T00:00:17.299Z","name":"E-book","price":499,"stock":20,"active":true,"version":1}', NULL),
	(56623107, '', 'product-retired', '\x5d442b897bb670b9f54efaaf5f0b72e0', 201, '{"id":"retired","currency":"IDR","created_at":"2100-01-01T00:00:17.318Z","name":"Retired","price":1,"stock":0,"active":true,"version":1}', NULL),
	(58720258, '', 'stock-in', '\x7723cb0557b5e4ec5f3aa72aed48f2b8', 200, '{"status":"success","product_id":"tea","delta":25,"stock":525,"processed_at":"2100-01-01T00:00:17.335Z"}', NULL),
	(59768835, '', 'stock-out', '\x4d254c49cfa7cc5de0720d3cefe3b379', 200, '{"status":"success","product_id":"tea","delta":-200,"stock":325,"processed_at":"2100-01-01T00:00:17.343Z"}', NULL),
	(60817411, '', 'purchase', '\x1911e5e0f4167799360092b7216f7b61', 200, '{"status":"success","transaction_id":"txn_0000000003a00001","user_id":"ana","currency":"IDR","amount":3000,"new_balance":5864700,"processed_at":"2100-01-01T00:00:17.347Z","order_id":"ord_0000000003a00001"}', NULL),
	(61865987, '', 'purchase-noted', '\xacfef0cc13d794751f8e1c8aee6d8deb', 200, '{"status":"success","transaction_id":"txn_0000000003b00001","user_id":"ana","currency":"IDR","amount":6000,"new_balance":5858700,"processed_at":"2100-01-01T00:00:17.362Z","order_id":"ord_0000000003b00001"}', NULL),
	(62914563, '', 'purchase-usd-unsaid', '\x2302567b282393e8ec1fa871e08ead6a', 200, '{"status":"success","transaction_id":"txn_0000000003c00001","user_id":"ana","currency":"USD","amount":499,"new_balance":98121,"processed_at":"2100-01-01T00:00:17.367Z","order_id":"ord_0000000003c00001"}', NULL),
	(63963139, '', 'purchase-usd-said', '\xa5fecfcae1274f6f97d09099d0218773', 200, '{"status":"success","transaction_id":"txn_0000000003d00001","user_id":"ana","currency":"USD","amount":499,"new_balance":97622,"processed_at":"2100-01-01T00:00:17.375Z","order_id":"ord_0000000003d00001"}', NULL),
	(65011715, 'user:ana', 'purchase', '\x1911e5e0f4167799360092b7216f7b61', 200, '{"status":"success","transaction_id":"txn_0000000003e00001","user_id":"ana","currency":"IDR","amount":3000,"new_balance":5855700,"processed_at":"2100-01-01T00:00:17.385Z","order_id":"ord_0000000003e00001"}', NULL),
	(66060291, 'user:budi', 'purchase', '\x079978b57c016f4d40b0d14c28210a6f', 200, '{"status":"success","transaction_id":"txn_0000000003f00001","user_id":"budi","currency":"IDR","amount":12000,"new_balance":888000,"processed_at":"2100-01-01T00:00:17.402Z","order_id":"ord_0000000003f00001"}', NULL),
	(67108867, '', 'checkout', '\x1e34aa3f78a7fbc5cd4650668135a739', 200, '{"status":"success","transaction_id":"txn_0000000004000001","user_id":"ana","currency":"IDR","amount":21000,"new_balance":5834700,"processed_at":"2100-01-01T00:00:17.410Z","order_id":"ord_0000000004000001"}', NULL),
	(68157443, 'user:ana', 'checkout-token', '\x341111274c72768dc995dfcb045b66dd', 200, '{"status":"success","transaction_id":"txn_0000000004100001","user_id":"ana","currency":"IDR","amount":21000,"new_balance":5813700,"processed_at":"2100-01-01T00:00:17.415Z","order_id":"ord_0000000004100001"}', NULL),
	(69206019, '', 'checkout-amount', '\x27c68cc9650d791726557dfaa981987b', 200, '{"status":"success","transaction_id":"txn_0000000004200001","user_id":"budi","currency":"IDR","amount":6000,"new_balance":882000,"processed_at":"2100-01-01T00:00:17.426Z","order_id":"ord_0000000004200001"}', NULL),
	(70254595, '', 'checkout-usd-unsaid', '\x03573d2adc9ec411b36381a80ae869e8', 200, '{"status":"success","transaction_id":"txn_0000000004300001","user_id":"ana","currency":"USD","amount":499,"new_balance":97123,"processed_at":"2100-01-01T00:00:17.431Z","order_id":"ord_0000000004300001"}', NULL),
	(71303171, '', 'checkout-usd-said', '\x42b723e9b1a0b1af93d3f11bd0038899', 200, '{"status":"success","transaction_id":"txn_0000000004400001","user_id":"ana","currency":"USD","amount":499,"new_balance":96624,"processed_at":"2100-01-01T00:00:17.443Z","order_id":"ord_0000000004400001"}', NULL),
	(73400323, '', 'refund-items', '\xc1b983f0f10521710cee7e1d22b75e91', 200, '{"status":"success","transaction_id":"txn_0000000004600001","user_id":"ana","currency":"IDR","amount":3000,"new_balance":5816700,"processed_at":"2100-01-01T00:00:17.465Z","original_transaction_id":"txn_0000000004000001","refunded_total":3000}', NULL),
	(74448900, '', 'refund-restock', '\x81e2de6108a0447363ac951ff257fb17', 200, '{"status":"success","transaction_id":"txn_0000000004700001","user_id":"ana","currency":"IDR","amount":21000,"new_balance":5837700,"processed_at":"2100-01-01T00:00:17.487Z","original_transaction_id":"txn_0000000004100001","refunded_total":21000}', NULL),
	(75497474, '', 'job-succeeded', '\xe87e98a4c176b6fe6600f40de5d9cd35', 202, '{"status":"queued","job_id":"job_0000000004800001"}', NULL),
	(77594626, '', 'job-failed', '\xab96704477a193392e85d442acb30c94', 202, '{"status":"queued","job_id":"job_0000000004a00001"}', NULL),
	(80740354, '', 'job-parked', '\xc85fe88dd129a38f22c0abd9cd8b30d2', 202, '{"status":"queued","job_id":"job_0000000004d00001"}', NULL),
	(92274690, '', 'charge-overdraft', '\x2b7e00544d17acc834521f00e65ab2d4', 200, '{"status":"success","transaction_id":"txn_0000000005800001","user_id":"overdrawn","currency":"IDR","amount":4000,"new_balance":-4000,"processed_at":"2100-01-01T00:00:18.011Z"}', NULL),
	(95420417, '', 'refused-funds', '\xceccfaea5467bbbca7284c1fe76dd332', 402, '{"type":"about:blank","title":"Payment Required","status":402,"code":"insufficient_funds","detail":"The wallet has 43 available and this needs 8000."}', 4102531218030),
	(96468993, '', 'refused-wallet', '\xe3b35c3fc87815a3bc651e612f39b629', 404, '{"type":"about:blank","title":"Not Found","status":404,"code":"wallet_not_found","detail":"User nobody has no IDR wallet. A top-up or PUT /wallets/{user_id} creates one."}', 4102531218038),
	(97517569, '', 'refused-transaction', '\xef58f4bcde51c40836fa40591fe6d4df', 404, '{"type":"about:blank","title":"Not Found","status":404,"code":"transaction_not_found","detail":"There is no transaction txn_00000fffffffffff."}', 4102531218043),
	(98566145, '', 'refused-hold', '\x870234748d61ec546ebb8453f28beda7', 404, '{"type":"about:blank","title":"Not Found","status":404,"code":"hold_not_found","detail":"There is no hold hold_00000fffffffffff."}', 4102531218045),
	(99614721, '', 'refused-frozen', '\x8ab1796d1c1fb592cf7e9405497788e7', 409, '{"type":"about:blank","title":"Conflict","status":409,"code":"wallet_frozen","detail":"The wallet of frozen is frozen. Unfreeze it with PATCH /wallets/{user_id}."}', 4102531218055),
	(100663297, 'user:budi', 'refused-stock', '\x402766920e493085b9f157295345d562', 409, '{"type":"about:blank","title":"Conflict","status":409,"code":"out_of_stock","detail":"Product rice has 47 in stock.","product_id":"rice"}', 4102531218061),
	(101711873, '', 'intent-noted', '\x9d9cea21148bb46afff75c2be3d28af7', 200, '{"intent_id":"ti_155785b3184d0f3fed1a8cf30665ec12","status":"pending","user_id":"ana","currency":"IDR","amount":10000,"reversed":0,"gateway":null,"payment_id":null,"transaction_id":null,"reference":"Nota \"7\", kantin; é","metadata":{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]},"created_at":"2100-01-01T00:00:18.067Z"}', NULL),
	(115343362, '', 'intent-spent', '\x00a2a37923b01143ba3a0875eec03987', 200, '{"intent_id":"ti_295a4e042d7e74c37f5cd3225531bc9f","status":"pending","user_id":"debtor","currency":"IDR","amount":10000,"reversed":0,"gateway":null,"payment_id":null,"transaction_id":null,"reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.194Z"}', NULL),
	(118489090, '', 'charge-debtor', '\x63afc3c84372d5b0e53e49c3a8796cc5', 200, '{"status":"success","transaction_id":"txn_0000000007100001","user_id":"debtor","currency":"IDR","amount":9000,"new_balance":1000,"processed_at":"2100-01-01T00:00:18.215Z"}', NULL),
	(121634817, '', 'intent-sandbox', '\x6fefdab487792c81e8170c6b4f0b05c8', 200, '{"intent_id":"ti_842d0b3ccb4c7b6c3117c8a2ae190b4a","status":"pending","user_id":"budi","currency":"IDR","amount":10000,"reversed":0,"gateway":null,"payment_id":null,"transaction_id":null,"reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.238Z"}', NULL),
	(124780545, '', 'intent-usd', '\xd0a7b25ba3f3f8b64e4a5a2901410b0c', 200, '{"intent_id":"ti_1b61af98bd974f5e9292aaf03d8713b9","status":"pending","user_id":"ana","currency":"USD","amount":1990,"reversed":0,"gateway":null,"payment_id":null,"transaction_id":null,"reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.265Z"}', NULL),
	(130023425, '', 'intent-short', '\x6fefdab487792c81e8170c6b4f0b05c8', 200, '{"intent_id":"ti_294d3d3cc670e2b076c735bbf201c2d8","status":"pending","user_id":"budi","currency":"IDR","amount":10000,"reversed":0,"gateway":null,"payment_id":null,"transaction_id":null,"reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.296Z"}', NULL),
	(136314882, '', 'intent-waiting', '\x088121e9a243ef8ec728bfc8d023904a', 200, '{"intent_id":"ti_a3d6fdadda4b00b05862bf0810c4778e","status":"pending","user_id":"waiting","currency":"IDR","amount":10000,"reversed":0,"gateway":null,"payment_id":null,"transaction_id":null,"reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.347Z"}', NULL),
	(140509185, '', 'intent', '\x6fefdab487792c81e8170c6b4f0b05c8', 200, '{"intent_id":"ti_ba4c15cd2fc1be55db3310176c1ba321","status":"pending","user_id":"budi","currency":"IDR","amount":10000,"reversed":0,"gateway":null,"payment_id":null,"transaction_id":null,"reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.371Z"}', NULL),
	(145752065, '', 'intent-cancelled', '\x6fefdab487792c81e8170c6b4f0b05c8', 200, '{"intent_id":"ti_ee81760122cdd55b462eaaf7ef35e641","status":"pending","user_id":"budi","currency":"IDR","amount":10000,"reversed":0,"gateway":null,"payment_id":null,"transaction_id":null,"reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.419Z"}', NULL),
	(150994945, '', 'intent-unconfirmed', '\x6fefdab487792c81e8170c6b4f0b05c8', 200, '{"intent_id":"ti_6d4d9543a8b3b6cf09f003412f37e880","status":"pending","user_id":"budi","currency":"IDR","amount":10000,"reversed":0,"gateway":null,"payment_id":null,"transaction_id":null,"reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.470Z"}', NULL),
	(154140673, '', 'intent-pending', '\x6fefdab487792c81e8170c6b4f0b05c8', 200, '{"intent_id":"ti_9bb2d717fb653748e82becaf06b0a702","status":"pending","user_id":"budi","currency":"IDR","amount":10000,"reversed":0,"gateway":null,"payment_id":null,"transaction_id":null,"reference":null,"metadata":null,"created_at":"2100-01-01T00:00:18.491Z"}', NULL),
	(157286408, 'import', 'bonus "é"', '\x2dd4783f736d6e1f385fc768d42753f2', 200, '{"status":"success","transaction_id":"txn_0000000009600002","user_id":"José","currency":"IDR","amount":75000,"new_balance":76004,"processed_at":"2100-01-01T00:00:18.558Z"}', NULL),
	(157286407, 'import', 'bonus-ana', '\x6db2aec0c2f3ae98b7747d6389793bc1', 200, '{"status":"success","transaction_id":"txn_0000000009600001","user_id":"ana","currency":"IDR","amount":50000,"new_balance":5894700,"processed_at":"2100-01-01T00:00:18.558Z"}', NULL),
	(157286409, 'import', 'bonus-dewi', '\x3f579a3d051c42bbf5b72787b0dbe81a', 200, '{"status":"success","transaction_id":"txn_0000000009600004","user_id":"dewi","currency":"USD","amount":1050,"new_balance":1050,"processed_at":"2100-01-01T00:00:18.558Z"}', NULL),
	(157286410, 'import', 'promo-dewi', '\xb06b97420e7f5707150ab8288082fecc', 200, '{"status":"success","transaction_id":"txn_0000000009600006","user_id":"dewi","currency":"IDR","amount":2000,"new_balance":2000,"processed_at":"2100-01-01T00:00:18.558Z","expires_at":"2110-12-31T17:00:00.000Z"}', NULL),
	(158334991, '', 'batch-charge', '\x00e8944daad251927fb9e25639a31243', 200, '{"status":"success","transaction_id":"txn_0000000009700002","user_id":"budi","currency":"IDR","amount":200,"new_balance":868600,"processed_at":"2100-01-01T00:00:18.597Z"}', NULL),
	(158334997, '', 'batch-checkout', '\x3dfd874d499f885052757d88daf57aaf', 200, '{"status":"success","transaction_id":"txn_000000000970000b","user_id":"budi","currency":"IDR","amount":20,"new_balance":865430,"processed_at":"2100-01-01T00:00:18.597Z","order_id":"ord_000000000970000b"}', NULL),
	(158334994, '', 'batch-hold', '\x249c11b8527b1b4a91bbe987873358df', 200, '{"status":"success","hold_id":"hold_0000000009700005","user_id":"budi","currency":"IDR","amount":40,"expires_at":"2100-01-08T00:00:18.597Z","new_balance":868450,"held":40,"available":868410,"processed_at":"2100-01-01T00:00:18.597Z"}', NULL),
	(158334996, '', 'batch-purchase', '\xb8152aa3078f97ed776d064365c16b82', 200, '{"status":"success","transaction_id":"txn_0000000009700009","user_id":"budi","currency":"IDR","amount":3000,"new_balance":865450,"processed_at":"2100-01-01T00:00:18.597Z","order_id":"ord_0000000009700009"}', NULL),
	(158334998, '', 'batch-stock', '\x3766ba52dbf3018538396a981cde871a', 200, '{"status":"success","product_id":"rice","delta":1,"stock":48,"processed_at":"2100-01-01T00:00:18.597Z"}', NULL),
	(158334990, '', 'batch-topup', '\x4d6793cca58923deccaed5b47f0654d2', 200, '{"status":"success","transaction_id":"txn_0000000009700001","user_id":"budi","currency":"IDR","amount":300,"new_balance":868800,"processed_at":"2100-01-01T00:00:18.597Z","expires_at":"2115-01-01T00:00:00.000Z"}', NULL),
	(158334993, '', 'batch-transfer', '\x271d6191237f2cf61d2b7b4a6ccc566a', 200, '{"status":"success","transaction_id":"txn_0000000009700004","user_id":"budi","currency":"IDR","amount":50,"new_balance":868450,"processed_at":"2100-01-01T00:00:18.597Z","from_user_id":"budi","to_user_id":"ana "}', NULL),
	(158334992, '', 'batch-withdraw', '\x9ce547d084526cc1f5b08e28bc09f56e', 200, '{"status":"success","transaction_id":"txn_0000000009700003","user_id":"budi","currency":"IDR","amount":100,"new_balance":868500,"processed_at":"2100-01-01T00:00:18.597Z"}', NULL),
	(158334995, '', 'kunci é 😀', '\x7b4f30bbfa26c7935cb15d3122f4bf84', 200, '{"status":"success","hold_id":"hold_0000000009700007","user_id":"budi","currency":"IDR","amount":30,"expires_at":"2100-01-08T00:00:18.597Z","new_balance":868450,"held":70,"available":868380,"processed_at":"2100-01-01T00:00:18.597Z"}', NULL),
	(159383558, '', 'batch-capture', '\x0aa8dec0a129d8d8cb34d932d1616d46', 200, '{"status":"success","transaction_id":"txn_0000000009800002","user_id":"budi","currency":"IDR","amount":40,"new_balance":865590,"processed_at":"2100-01-01T00:00:18.607Z","hold_id":"hold_0000000009700005"}', NULL),
	(159383557, '', 'batch-refund', '\x458f0f2c8d5cf4c1f30c627c189fd898', 200, '{"status":"success","transaction_id":"txn_0000000009800001","user_id":"budi","currency":"IDR","amount":200,"new_balance":865630,"processed_at":"2100-01-01T00:00:18.607Z","original_transaction_id":"txn_0000000009700002","refunded_total":200}', NULL),
	(159383560, '', 'batch-refused', '\x363c063c1c245152fca813a41a59fcda', 402, '{"type":"about:blank","title":"Payment Required","status":402,"code":"insufficient_funds","detail":"The wallet has 43 available and this needs 9000."}', 4102531218607),
	(159383559, '', 'batch-release', '\xaca1d46a6fb318e9fcc15be3f40545a7', 200, '{"status":"success","hold_id":"hold_0000000009700007","user_id":"budi","currency":"IDR","amount":30,"expires_at":"2100-01-08T00:00:18.597Z","new_balance":865590,"held":0,"available":865590,"processed_at":"2100-01-01T00:00:18.607Z"}', NULL),
	(160432224, '', 'f0', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900001","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894701,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432225, '', 'f1', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900002","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894702,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432234, '', 'f10', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990000b","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894711,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432235, '', 'f11', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990000c","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894712,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432236, '', 'f12', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990000d","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894713,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432237, '', 'f13', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990000e","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894714,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432238, '', 'f14', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990000f","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894715,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432239, '', 'f15', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900010","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894716,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432240, '', 'f16', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900011","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894717,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432241, '', 'f17', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900012","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894718,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432242, '', 'f18', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900013","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894719,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432243, '', 'f19', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900014","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894720,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432226, '', 'f2', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900003","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894703,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432244, '', 'f20', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900015","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894721,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432245, '', 'f21', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900016","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894722,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432246, '', 'f22', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900017","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894723,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432247, '', 'f23', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900018","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894724,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432248, '', 'f24', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900019","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894725,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432249, '', 'f25', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990001a","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894726,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432250, '', 'f26', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990001b","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894727,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432251, '', 'f27', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990001c","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894728,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432252, '', 'f28', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990001d","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894729,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432253, '', 'f29', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990001e","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894730,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432227, '', 'f3', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900004","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894704,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432254, '', 'f30', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990001f","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894731,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432255, '', 'f31', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900020","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894732,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432256, '', 'f32', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900021","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894733,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432257, '', 'f33', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900022","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894734,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432258, '', 'f34', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900023","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894735,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432259, '', 'f35', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900024","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894736,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432260, '', 'f36', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900025","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894737,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432261, '', 'f37', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900026","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894738,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432262, '', 'f38', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900027","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894739,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432263, '', 'f39', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900028","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894740,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432228, '', 'f4', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900005","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894705,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432264, '', 'f40', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900029","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894741,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432265, '', 'f41', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990002a","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894742,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432266, '', 'f42', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990002b","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894743,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432267, '', 'f43', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990002c","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894744,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432268, '', 'f44', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990002d","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894745,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432269, '', 'f45', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990002e","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894746,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432270, '', 'f46', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990002f","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894747,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432271, '', 'f47', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900030","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894748,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432272, '', 'f48', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900031","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894749,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432273, '', 'f49', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900032","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894750,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432229, '', 'f5', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900006","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894706,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432274, '', 'f50', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900033","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894751,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432275, '', 'f51', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900034","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894752,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432276, '', 'f52', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900035","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894753,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432277, '', 'f53', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900036","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894754,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432278, '', 'f54', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900037","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894755,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432279, '', 'f55', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900038","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894756,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432280, '', 'f56', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900039","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894757,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432281, '', 'f57', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990003a","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894758,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432282, '', 'f58', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990003b","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894759,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432283, '', 'f59', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990003c","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894760,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432230, '', 'f6', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900007","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894707,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432284, '', 'f60', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990003d","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894761,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432285, '', 'f61', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990003e","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894762,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432286, '', 'f62', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990003f","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894763,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432287, '', 'f63', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900040","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894764,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432288, '', 'f64', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900041","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894765,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432289, '', 'f65', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900042","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894766,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432290, '', 'f66', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900043","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894767,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432291, '', 'f67', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900044","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894768,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432292, '', 'f68', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900045","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894769,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432293, '', 'f69', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900046","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894770,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432231, '', 'f7', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900008","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894708,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432294, '', 'f70', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900047","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894771,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432295, '', 'f71', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900048","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894772,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432296, '', 'f72', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900049","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894773,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432297, '', 'f73', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990004a","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894774,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432298, '', 'f74', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990004b","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894775,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432299, '', 'f75', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990004c","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894776,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432300, '', 'f76', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990004d","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894777,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432301, '', 'f77', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990004e","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894778,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432302, '', 'f78', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990004f","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894779,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432303, '', 'f79', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900050","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894780,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432232, '', 'f8', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900009","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894709,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432304, '', 'f80', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900051","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894781,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432305, '', 'f81', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900052","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894782,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432306, '', 'f82', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900053","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894783,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432307, '', 'f83', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900054","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894784,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432308, '', 'f84', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900055","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894785,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432309, '', 'f85', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900056","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894786,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432310, '', 'f86', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900057","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894787,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432311, '', 'f87', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900058","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894788,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432312, '', 'f88', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_0000000009900059","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894789,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432313, '', 'f89', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990005a","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894790,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432233, '', 'f9', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990000a","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894710,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432314, '', 'f90', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990005b","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894791,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432315, '', 'f91', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990005c","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894792,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432316, '', 'f92', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990005d","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894793,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432317, '', 'f93', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990005e","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894794,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(160432318, '', 'f94', '\x2d01b9d8dd0fbb699e7d1d02382462c7', 200, '{"status":"success","transaction_id":"txn_000000000990005f","user_id":"ana","currency":"IDR","amount":1,"new_balance":5894795,"processed_at":"2100-01-01T00:00:18.694Z"}', NULL),
	(161480717, '', 'last-topup-1', '\x72c3950775fa7479c2887bad2694ec53', 200, '{"status":"success","transaction_id":"txn_0000000009a00001","user_id":"Ana","currency":"IDR","amount":100,"new_balance":1102,"processed_at":"2100-01-01T00:00:19.215Z"}', NULL),
	(161480720, '', 'last-topup-2', '\x72c3950775fa7479c2887bad2694ec53', 200, '{"status":"success","transaction_id":"txn_0000000009a00004","user_id":"Ana","currency":"IDR","amount":100,"new_balance":1202,"processed_at":"2100-01-01T00:00:19.215Z"}', NULL),
	(161480723, '', 'last-topup-3', '\x72c3950775fa7479c2887bad2694ec53', 200, '{"status":"success","transaction_id":"txn_0000000009a00007","user_id":"Ana","currency":"IDR","amount":100,"new_balance":1302,"processed_at":"2100-01-01T00:00:19.215Z"}', NULL),
	(161480726, '', 'last-topup-4', '\x72c3950775fa7479c2887bad2694ec53', 200, '{"status":"success","transaction_id":"txn_0000000009a0000a","user_id":"Ana","currency":"IDR","amount":100,"new_balance":1402,"processed_at":"2100-01-01T00:00:19.215Z"}', NULL),
	(161480719, '', 'last-transfer-1', '\x1a3662886077412ca2db7f48d59734a6', 200, '{"status":"success","transaction_id":"txn_0000000009a00003","user_id":"ana","currency":"IDR","amount":5,"new_balance":5894780,"processed_at":"2100-01-01T00:00:19.215Z","from_user_id":"ana","to_user_id":"42"}', NULL),
	(161480722, '', 'last-transfer-2', '\x1a3662886077412ca2db7f48d59734a6', 200, '{"status":"success","transaction_id":"txn_0000000009a00006","user_id":"ana","currency":"IDR","amount":5,"new_balance":5894765,"processed_at":"2100-01-01T00:00:19.215Z","from_user_id":"ana","to_user_id":"42"}', NULL),
	(161480725, '', 'last-transfer-3', '\x1a3662886077412ca2db7f48d59734a6', 200, '{"status":"success","transaction_id":"txn_0000000009a00009","user_id":"ana","currency":"IDR","amount":5,"new_balance":5894750,"processed_at":"2100-01-01T00:00:19.215Z","from_user_id":"ana","to_user_id":"42"}', NULL),
	(161480728, '', 'last-transfer-4', '\x1a3662886077412ca2db7f48d59734a6', 200, '{"status":"success","transaction_id":"txn_0000000009a0000c","user_id":"ana","currency":"IDR","amount":5,"new_balance":5894735,"processed_at":"2100-01-01T00:00:19.215Z","from_user_id":"ana","to_user_id":"42"}', NULL),
	(161480718, '', 'last-withdraw-1', '\x33a02ac1e9ee26271e412c44f911db0d', 200, '{"status":"success","transaction_id":"txn_0000000009a00002","user_id":"ana","currency":"IDR","amount":10,"new_balance":5894785,"processed_at":"2100-01-01T00:00:19.215Z"}', NULL),
	(161480721, '', 'last-withdraw-2', '\x33a02ac1e9ee26271e412c44f911db0d', 200, '{"status":"success","transaction_id":"txn_0000000009a00005","user_id":"ana","currency":"IDR","amount":10,"new_balance":5894770,"processed_at":"2100-01-01T00:00:19.215Z"}', NULL),
	(161480724, '', 'last-withdraw-3', '\x33a02ac1e9ee26271e412c44f911db0d', 200, '{"status":"success","transaction_id":"txn_0000000009a00008","user_id":"ana","currency":"IDR","amount":10,"new_balance":5894755,"processed_at":"2100-01-01T00:00:19.215Z"}', NULL),
	(161480727, '', 'last-withdraw-4', '\x33a02ac1e9ee26271e412c44f911db0d', 200, '{"status":"success","transaction_id":"txn_0000000009a0000b","user_id":"ana","currency":"IDR","amount":10,"new_balance":5894740,"processed_at":"2100-01-01T00:00:19.215Z"}', NULL);


--
-- Data for Name: installation; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.installation VALUES
	(1, 'IDR', 4102444811122);


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.jobs VALUES
	(75497473, 'ana', 'tea', 1, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}', 4102444817495, 'succeeded', 1, 76546049, NULL, NULL, 4102444817505),
	(77594625, '42', 'tea', 1, NULL, NULL, 4102444817612, 'failed', 1, NULL, 'insufficient_funds', 'The wallet has 43 available and this needs 3000.', 4102444817618),
	(80740353, 'budi', 'tea', 2, NULL, NULL, 4102444817801, 'parked', 3, NULL, 'internal_error', 'The purchase could not be stored; nothing was charged. See the server''s log.', 4102444817838);


--
-- Data for Name: journal; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.journal VALUES
	(1048578, 4102444811456, 'topup', 'IDR', 5000000, -1, NULL, NULL, 1048577, 5000000, NULL, NULL, NULL, NULL, NULL),
	(2097154, 4102444811467, 'topup', 'IDR', 900000, -1, NULL, NULL, 2097153, 900000, NULL, NULL, NULL, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(3145730, 4102444811475, 'topup', 'USD', 100000, -1, NULL, NULL, 3145729, 100000, NULL, NULL, NULL, NULL, NULL),
	(4194306, 4102444811483, 'topup', 'KWD', 7040, -1, NULL, NULL, 4194305, 7040, NULL, NULL, NULL, NULL, NULL),
	(5242882, 4102444811487, 'topup', 'COIN', 9007199254740991, -1, NULL, NULL, 5242881, 9007199254740991, NULL, NULL, NULL, NULL, NULL),
	(6291458, 4102444811491, 'topup', 'IDR', 42, -1, NULL, NULL, 6291457, 42, NULL, NULL, NULL, NULL, NULL),
	(7340033, 4102444811501, 'topup', 'IDR', 1, -1, NULL, NULL, 6291457, 43, 6291458, NULL, NULL, '=1+1', NULL),
	(8388610, 4102444811516, 'topup', 'IDR', 1000, -1, NULL, NULL, 8388609, 1000, NULL, NULL, NULL, NULL, NULL),
	(9437186, 4102444811524, 'topup', 'IDR', 1001, -1, NULL, NULL, 9437185, 1001, NULL, NULL, NULL, NULL, NULL),
	(10485762, 4102444811534, 'topup', 'IDR', 1002, -1, NULL, NULL, 10485761, 1002, NULL, NULL, NULL, NULL, NULL),
	(11534338, 4102444811539, 'topup', 'IDR', 1003, -1, NULL, NULL, 11534337, 1003, NULL, NULL, NULL, NULL, NULL),
	(12582914, 4102444811543, 'topup', 'IDR', 1004, -1, NULL, NULL, 12582913, 1004, NULL, NULL, NULL, NULL, NULL),
	(13631490, 4102444811547, 'topup', 'IDR', 1005, -1, NULL, NULL, 13631489, 1005, NULL, NULL, NULL, NULL, NULL),
	(14680066, 4102444811554, 'topup', 'IDR', 1006, -1, NULL, NULL, 14680065, 1006, NULL, NULL, NULL, NULL, NULL),
	(15728641, 4102444811560, 'charge', 'IDR', 20000, 1048577, 4980000, 1048578, -2, NULL, NULL, NULL, NULL, NULL, NULL),
	(16777217, 4102444811567, 'charge', 'IDR', 3000, 1048577, 4977000, 15728641, -2, NULL, NULL, NULL, NULL, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(17825793, 4102444811571, 'charge', 'USD', 900, 3145729, 99100, 3145730, -2, NULL, NULL, NULL, NULL, NULL, NULL),
	(18874369, 4102444811578, 'withdraw', 'IDR', 10000, 1048577, 4967000, 16777217, -3, NULL, NULL, NULL, NULL, NULL, NULL),
	(19922945, 4102444811583, 'withdraw', 'USD', 10, 3145729, 99090, 17825793, -3, NULL, NULL, NULL, NULL, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(20971521, 4102444811586, 'transfer', 'IDR', 7000, 1048577, 4960000, 18874369, 2097153, 907000, 2097154, NULL, NULL, NULL, NULL),
	(23068673, 4102444811599, 'transfer', 'USD', 70, 3145729, 99020, 19922945, 22020097, 70, NULL, NULL, NULL, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(24117249, 4102444811603, 'refund', 'IDR', 5000, -2, NULL, NULL, 1048577, 4965000, 20971521, 15728641, NULL, NULL, NULL),
	(25165825, 4102444811612, 'refund', 'IDR', 1000, -2, NULL, NULL, 1048577, 4966000, 24117249, 15728641, NULL, NULL, NULL),
	(26214401, 4102444811619, 'refund', 'USD', 100, -2, NULL, NULL, 3145729, 99120, 23068673, 17825793, NULL, NULL, NULL),
	(27262977, 4102444811627, 'refund', 'USD', 100, -2, NULL, NULL, 3145729, 99220, 26214401, 17825793, NULL, NULL, NULL),
	(28311553, 4102444811635, 'refund', 'IDR', 7000, 2097153, 900000, 20971521, 1048577, 4973000, 25165825, 20971521, NULL, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(29360129, 4102444811643, 'topup', 'IDR', 800, -1, NULL, NULL, 2097153, 900800, 28311553, NULL, NULL, NULL, NULL),
	(30408705, 4102444811647, 'refund', 'IDR', 800, 2097153, 900000, 29360129, -1, NULL, NULL, 29360129, NULL, NULL, NULL),
	(31457281, 4102444811656, 'topup', 'IDR', 500, -4, NULL, NULL, 1048577, 4973500, 28311553, NULL, '[{"credit":"txn_0000000001e00001","amount":500,"expires_at":"2100-01-01T00:00:14.654Z"}]', NULL, NULL),
	(32505857, 4102444815165, 'expiry', 'IDR', 500, 1048577, 4973000, 31457281, -4, NULL, NULL, 31457281, '[{"credit":"txn_0000000001e00001","amount":500,"expires_at":"2100-01-01T00:00:14.654Z"}]', NULL, NULL),
	(33554433, 4102444815233, 'topup', 'IDR', 2000, -4, NULL, NULL, 1048577, 4975000, 32505857, NULL, '[{"credit":"txn_0000000002000001","amount":2000,"expires_at":"2110-06-01T00:00:00.123Z"}]', NULL, NULL),
	(34603009, 4102444815239, 'topup', 'IDR', 900000, -4, NULL, NULL, 1048577, 5875000, 33554433, NULL, '[{"credit":"txn_0000000002100001","amount":900000,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL),
	(35651585, 4102444815244, 'charge', 'IDR', 2500, 1048577, 5872500, 34603009, -2, NULL, NULL, NULL, '[{"credit":"txn_0000000002000001","amount":2000,"expires_at":"2110-06-01T00:00:00.123Z"},{"credit":"txn_0000000002100001","amount":500,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL),
	(36700161, 4102444815248, 'refund', 'IDR', 700, -2, NULL, NULL, 1048577, 5873200, 35651585, 35651585, '[{"credit":"txn_0000000002000001","amount":200,"expires_at":"2110-06-01T00:00:00.123Z"},{"credit":"txn_0000000002100001","amount":500,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL),
	(40894465, 4102444815277, 'capture', 'IDR', 4000, 1048577, 5869200, 36700161, -2, NULL, NULL, 39845889, '[{"credit":"txn_0000000002100001","amount":4000,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL),
	(42991617, 4102444815287, 'capture', 'IDR', 1500, 1048577, 5867700, 40894465, -2, NULL, NULL, 41943041, '[{"credit":"txn_0000000002100001","amount":1500,"expires_at":"2120-01-01T00:00:00.000Z"}]', 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(45088769, 4102444815303, 'capture', 'USD', 300, 3145729, 98920, 27262977, -2, NULL, NULL, 44040193, NULL, NULL, NULL),
	(47185921, 4102444815323, 'capture', 'USD', 300, 3145729, 98620, 45088769, -2, NULL, NULL, 46137345, NULL, NULL, NULL),
	(60817409, 4102444817347, 'order', 'IDR', 3000, 1048577, 5864700, 42991617, -2, NULL, NULL, NULL, '[{"credit":"txn_0000000002100001","amount":3000,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL),
	(61865985, 4102444817362, 'order', 'IDR', 6000, 1048577, 5858700, 60817409, -2, NULL, NULL, NULL, '[{"credit":"txn_0000000002100001","amount":6000,"expires_at":"2120-01-01T00:00:00.000Z"}]', 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(62914561, 4102444817367, 'order', 'USD', 499, 3145729, 98121, 47185921, -2, NULL, NULL, NULL, NULL, NULL, NULL),
	(63963137, 4102444817375, 'order', 'USD', 499, 3145729, 97622, 62914561, -2, NULL, NULL, NULL, NULL, NULL, NULL),
	(65011713, 4102444817385, 'order', 'IDR', 3000, 1048577, 5855700, 61865985, -2, NULL, NULL, NULL, '[{"credit":"txn_0000000002100001","amount":3000,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL),
	(66060289, 4102444817402, 'order', 'IDR', 12000, 2097153, 888000, 30408705, -2, NULL, NULL, NULL, NULL, NULL, NULL),
	(67108865, 4102444817410, 'order', 'IDR', 21000, 1048577, 5834700, 65011713, -2, NULL, NULL, NULL, '[{"credit":"txn_0000000002100001","amount":21000,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL),
	(68157441, 4102444817415, 'order', 'IDR', 21000, 1048577, 5813700, 67108865, -2, NULL, NULL, NULL, '[{"credit":"txn_0000000002100001","amount":21000,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL),
	(69206017, 4102444817426, 'order', 'IDR', 6000, 2097153, 882000, 66060289, -2, NULL, NULL, NULL, NULL, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(70254593, 4102444817431, 'order', 'USD', 499, 3145729, 97123, 63963137, -2, NULL, NULL, NULL, NULL, NULL, NULL),
	(71303169, 4102444817443, 'order', 'USD', 499, 3145729, 96624, 70254593, -2, NULL, NULL, NULL, NULL, NULL, NULL),
	(72351745, 4102444817448, 'order', 'IDR', 21000, 2097153, 861000, 69206017, -2, NULL, NULL, NULL, NULL, NULL, NULL),
	(73400321, 4102444817465, 'refund', 'IDR', 3000, -2, NULL, NULL, 1048577, 5816700, 68157441, 67108865, '[{"credit":"txn_0000000002100001","amount":3000,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL),
	(74448897, 4102444817487, 'refund', 'IDR', 21000, -2, NULL, NULL, 1048577, 5837700, 73400321, 68157441, '[{"credit":"txn_0000000002100001","amount":21000,"expires_at":"2120-01-01T00:00:00.000Z"}]', NULL, NULL),
	(76546049, 4102444817505, 'order', 'IDR', 3000, 1048577, 5834700, 74448897, -2, NULL, NULL, NULL, '[{"credit":"txn_0000000002100001","amount":3000,"expires_at":"2120-01-01T00:00:00.000Z"}]', 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(92274689, 4102444818011, 'charge', 'IDR', 4000, 91226113, -4000, NULL, -2, NULL, NULL, NULL, NULL, NULL, NULL),
	(102760450, 4102444818083, 'topup', 'IDR', 10000, -1, NULL, NULL, 1048577, 5844700, 76546049, NULL, NULL, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(104857602, 4102444818099, 'reversal', 'IDR', 2000, 1048577, 5842700, 102760450, -1, NULL, NULL, 102760450, NULL, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(109051906, 4102444818136, 'reinstatement', 'IDR', 2000, -1, NULL, NULL, 1048577, 5844700, 104857602, 102760450, NULL, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(111149058, 4102444818152, 'reversal', 'IDR', 3000, 1048577, 5841700, 109051906, -1, NULL, NULL, 102760450, NULL, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(113246210, 4102444818171, 'reinstatement', 'IDR', 3000, -1, NULL, NULL, 1048577, 5844700, 111149058, 102760450, NULL, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}'),
	(116391938, 4102444818200, 'topup', 'IDR', 10000, -1, NULL, NULL, 115343361, 10000, NULL, NULL, NULL, 'ti_295a4e042d7e74c37f5cd3225531bc9f', NULL),
	(118489089, 4102444818215, 'charge', 'IDR', 9000, 115343361, 1000, 116391938, -2, NULL, NULL, NULL, NULL, NULL, NULL),
	(119537666, 4102444818220, 'reversal', 'IDR', 10000, 115343361, -9000, 118489089, -1, NULL, NULL, 116391938, NULL, 'ti_295a4e042d7e74c37f5cd3225531bc9f', NULL),
	(125829122, 4102444818272, 'topup', 'USD', 1990, -1, NULL, NULL, 3145729, 98614, 71303169, NULL, NULL, 'ti_1b61af98bd974f5e9292aaf03d8713b9', NULL),
	(127926274, 4102444818284, 'reversal', 'USD', 5, 3145729, 98609, 125829122, -1, NULL, NULL, 125829122, NULL, 'ti_1b61af98bd974f5e9292aaf03d8713b9', NULL),
	(141557762, 4102444818383, 'topup', 'IDR', 10000, -1, NULL, NULL, 2097153, 871000, 72351745, NULL, NULL, 'ti_ba4c15cd2fc1be55db3310176c1ba321', NULL),
	(143654914, 4102444818407, 'reversal', 'IDR', 2500, 2097153, 868500, 141557762, -1, NULL, NULL, 141557762, NULL, 'ti_ba4c15cd2fc1be55db3310176c1ba321', NULL),
	(146800642, 4102444818433, 'topup', 'IDR', 10000, -1, NULL, NULL, 2097153, 878500, 143654914, NULL, NULL, 'ti_ee81760122cdd55b462eaaf7ef35e641', NULL),
	(148897794, 4102444818451, 'reversal', 'IDR', 10000, 2097153, 868500, 146800642, -1, NULL, NULL, 146800642, NULL, 'ti_ee81760122cdd55b462eaaf7ef35e641', NULL),
	(157286401, 4102444818558, 'topup', 'IDR', 50000, -1, NULL, NULL, 1048577, 5894700, 113246210, NULL, NULL, 'bonus-ana', NULL),
	(157286402, 4102444818558, 'topup', 'IDR', 75000, -1, NULL, NULL, 12582913, 76004, 12582914, NULL, NULL, 'bonus "é"', NULL),
	(157286404, 4102444818558, 'topup', 'USD', 1050, -1, NULL, NULL, 157286403, 1050, NULL, NULL, NULL, 'bonus-dewi', NULL),
	(157286406, 4102444818558, 'topup', 'IDR', 2000, -4, NULL, NULL, 157286405, 2000, NULL, NULL, '[{"credit":"txn_0000000009600006","amount":2000,"expires_at":"2110-12-31T17:00:00.000Z"}]', 'promo-dewi', NULL),
	(158334977, 4102444818597, 'topup', 'IDR', 300, -4, NULL, NULL, 2097153, 868800, 148897794, NULL, '[{"credit":"txn_0000000009700001","amount":300,"expires_at":"2115-01-01T00:00:00.000Z"}]', NULL, '{"a":[],"b":1}'),
	(158334978, 4102444818597, 'charge', 'IDR', 200, 2097153, 868600, 158334977, -2, NULL, NULL, NULL, '[{"credit":"txn_0000000009700001","amount":200,"expires_at":"2115-01-01T00:00:00.000Z"}]', NULL, NULL),
	(158334979, 4102444818597, 'withdraw', 'IDR', 100, 2097153, 868500, 158334978, -3, NULL, NULL, NULL, NULL, NULL, NULL),
	(158334980, 4102444818597, 'transfer', 'IDR', 50, 2097153, 868450, 158334979, 8388609, 1050, 8388610, NULL, NULL, NULL, NULL),
	(158334985, 4102444818597, 'order', 'IDR', 3000, 2097153, 865450, 158334980, -2, NULL, NULL, NULL, '[{"credit":"txn_0000000009700001","amount":30,"expires_at":"2115-01-01T00:00:00.000Z"}]', NULL, NULL),
	(158334987, 4102444818597, 'order', 'IDR', 20, 2097153, 865430, 158334985, -2, NULL, NULL, NULL, NULL, NULL, NULL),
	(159383553, 4102444818607, 'refund', 'IDR', 200, -2, NULL, NULL, 2097153, 865630, 158334987, 158334978, '[{"credit":"txn_0000000009700001","amount":200,"expires_at":"2115-01-01T00:00:00.000Z"}]', NULL, NULL),
	(159383554, 4102444818607, 'capture', 'IDR', 40, 2097153, 865590, 159383553, -2, NULL, NULL, 158334981, '[{"credit":"txn_0000000009700001","amount":40,"expires_at":"2115-01-01T00:00:00.000Z"}]', NULL, NULL),
	(160432129, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894701, 157286401, NULL, NULL, NULL, NULL),
	(160432130, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894702, 160432129, NULL, NULL, NULL, NULL),
	(160432131, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894703, 160432130, NULL, NULL, NULL, NULL),
	(160432132, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894704, 160432131, NULL, NULL, NULL, NULL),
	(160432133, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894705, 160432132, NULL, NULL, NULL, NULL),
	(160432134, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894706, 160432133, NULL, NULL, NULL, NULL),
	(160432135, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894707, 160432134, NULL, NULL, NULL, NULL),
	(160432136, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894708, 160432135, NULL, NULL, NULL, NULL),
	(160432137, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894709, 160432136, NULL, NULL, NULL, NULL),
	(160432138, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894710, 160432137, NULL, NULL, NULL, NULL),
	(160432139, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894711, 160432138, NULL, NULL, NULL, NULL),
	(160432140, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894712, 160432139, NULL, NULL, NULL, NULL),
	(160432141, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894713, 160432140, NULL, NULL, NULL, NULL),
	(160432142, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894714, 160432141, NULL, NULL, NULL, NULL),
	(160432143, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894715, 160432142, NULL, NULL, NULL, NULL),
	(160432144, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894716, 160432143, NULL, NULL, NULL, NULL),
	(160432145, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894717, 160432144, NULL, NULL, NULL, NULL),
	(160432146, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894718, 160432145, NULL, NULL, NULL, NULL),
	(160432147, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894719, 160432146, NULL, NULL, NULL, NULL),
	(160432148, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894720, 160432147, NULL, NULL, NULL, NULL),
	(160432149, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894721, 160432148, NULL, NULL, NULL, NULL),
	(160432150, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894722, 160432149, NULL, NULL, NULL, NULL),
	(160432151, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894723, 160432150, NULL, NULL, NULL, NULL),
	(160432152, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894724, 160432151, NULL, NULL, NULL, NULL),
	(160432153, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894725, 160432152, NULL, NULL, NULL, NULL),
	(160432154, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894726, 160432153, NULL, NULL, NULL, NULL),
	(160432155, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894727, 160432154, NULL, NULL, NULL, NULL),
	(160432156, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894728, 160432155, NULL, NULL, NULL, NULL),
	(160432157, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894729, 160432156, NULL, NULL, NULL, NULL),
	(160432158, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894730, 160432157, NULL, NULL, NULL, NULL),
	(160432159, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894731, 160432158, NULL, NULL, NULL, NULL),
	(160432160, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894732, 160432159, NULL, NULL, NULL, NULL),
	(160432161, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894733, 160432160, NULL, NULL, NULL, NULL),
	(160432162, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894734, 160432161, NULL, NULL, NULL, NULL),
	(160432163, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894735, 160432162, NULL, NULL, NULL, NULL),
	(160432164, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894736, 160432163, NULL, NULL, NULL, NULL),
	(160432165, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894737, 160432164, NULL, NULL, NULL, NULL),
	(160432166, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894738, 160432165, NULL, NULL, NULL, NULL),
	(160432167, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894739, 160432166, NULL, NULL, NULL, NULL),
	(160432168, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894740, 160432167, NULL, NULL, NULL, NULL),
	(160432169, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894741, 160432168, NULL, NULL, NULL, NULL),
	(160432170, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894742, 160432169, NULL, NULL, NULL, NULL),
	(160432171, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894743, 160432170, NULL, NULL, NULL, NULL),
	(160432172, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894744, 160432171, NULL, NULL, NULL, NULL),
	(160432173, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894745, 160432172, NULL, NULL, NULL, NULL),
	(160432174, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894746, 160432173, NULL, NULL, NULL, NULL),
	(160432175, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894747, 160432174, NULL, NULL, NULL, NULL),
	(160432176, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894748, 160432175, NULL, NULL, NULL, NULL),
	(160432177, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894749, 160432176, NULL, NULL, NULL, NULL),
	(160432178, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894750, 160432177, NULL, NULL, NULL, NULL),
	(160432179, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894751, 160432178, NULL, NULL, NULL, NULL),
	(160432180, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894752, 160432179, NULL, NULL, NULL, NULL),
	(160432181, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894753, 160432180, NULL, NULL, NULL, NULL),
	(160432182, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894754, 160432181, NULL, NULL, NULL, NULL),
	(160432183, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894755, 160432182, NULL, NULL, NULL, NULL),
	(160432184, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894756, 160432183, NULL, NULL, NULL, NULL),
	(160432185, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894757, 160432184, NULL, NULL, NULL, NULL),
	(160432186, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894758, 160432185, NULL, NULL, NULL, NULL),
	(160432187, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894759, 160432186, NULL, NULL, NULL, NULL),
	(160432188, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894760, 160432187, NULL, NULL, NULL, NULL),
	(160432189, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894761, 160432188, NULL, NULL, NULL, NULL),
	(160432190, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894762, 160432189, NULL, NULL, NULL, NULL),
	(160432191, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894763, 160432190, NULL, NULL, NULL, NULL),
	(160432192, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894764, 160432191, NULL, NULL, NULL, NULL),
	(160432193, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894765, 160432192, NULL, NULL, NULL, NULL),
	(160432194, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894766, 160432193, NULL, NULL, NULL, NULL),
	(160432195, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894767, 160432194, NULL, NULL, NULL, NULL),
	(160432196, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894768, 160432195, NULL, NULL, NULL, NULL),
	(160432197, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894769, 160432196, NULL, NULL, NULL, NULL),
	(160432198, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894770, 160432197, NULL, NULL, NULL, NULL),
	(160432199, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894771, 160432198, NULL, NULL, NULL, NULL),
	(160432200, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894772, 160432199, NULL, NULL, NULL, NULL),
	(160432201, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894773, 160432200, NULL, NULL, NULL, NULL),
	(160432202, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894774, 160432201, NULL, NULL, NULL, NULL),
	(160432203, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894775, 160432202, NULL, NULL, NULL, NULL),
	(160432204, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894776, 160432203, NULL, NULL, NULL, NULL),
	(160432205, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894777, 160432204, NULL, NULL, NULL, NULL),
	(160432206, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894778, 160432205, NULL, NULL, NULL, NULL),
	(160432207, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894779, 160432206, NULL, NULL, NULL, NULL),
	(160432208, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894780, 160432207, NULL, NULL, NULL, NULL),
	(160432209, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894781, 160432208, NULL, NULL, NULL, NULL),
	(160432210, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894782, 160432209, NULL, NULL, NULL, NULL),
	(160432211, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894783, 160432210, NULL, NULL, NULL, NULL),
	(160432212, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894784, 160432211, NULL, NULL, NULL, NULL),
	(160432213, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894785, 160432212, NULL, NULL, NULL, NULL),
	(160432214, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894786, 160432213, NULL, NULL, NULL, NULL),
	(160432215, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894787, 160432214, NULL, NULL, NULL, NULL),
	(160432216, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894788, 160432215, NULL, NULL, NULL, NULL),
	(160432217, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894789, 160432216, NULL, NULL, NULL, NULL),
	(160432218, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894790, 160432217, NULL, NULL, NULL, NULL),
	(160432219, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894791, 160432218, NULL, NULL, NULL, NULL),
	(160432220, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894792, 160432219, NULL, NULL, NULL, NULL),
	(160432221, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894793, 160432220, NULL, NULL, NULL, NULL),
	(160432222, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894794, 160432221, NULL, NULL, NULL, NULL),
	(160432223, 4102444818694, 'topup', 'IDR', 1, -1, NULL, NULL, 1048577, 5894795, 160432222, NULL, NULL, NULL, NULL),
	(161480705, 4102444819215, 'topup', 'IDR', 100, -1, NULL, NULL, 10485761, 1102, 10485762, NULL, NULL, NULL, NULL),
	(161480706, 4102444819215, 'withdraw', 'IDR', 10, 1048577, 5894785, 160432223, -3, NULL, NULL, NULL, NULL, NULL, NULL),
	(161480707, 4102444819215, 'transfer', 'IDR', 5, 1048577, 5894780, 161480706, 6291457, 48, 7340033, NULL, NULL, NULL, NULL),
	(161480708, 4102444819215, 'topup', 'IDR', 100, -1, NULL, NULL, 10485761, 1202, 161480705, NULL, NULL, NULL, NULL),
	(161480709, 4102444819215, 'withdraw', 'IDR', 10, 1048577, 5894770, 161480707, -3, NULL, NULL, NULL, NULL, NULL, NULL),
	(161480710, 4102444819215, 'transfer', 'IDR', 5, 1048577, 5894765, 161480709, 6291457, 53, 161480707, NULL, NULL, NULL, NULL),
	(161480711, 4102444819215, 'topup', 'IDR', 100, -1, NULL, NULL, 10485761, 1302, 161480708, NULL, NULL, NULL, NULL),
	(161480712, 4102444819215, 'withdraw', 'IDR', 10, 1048577, 5894755, 161480710, -3, NULL, NULL, NULL, NULL, NULL, NULL),
	(161480713, 4102444819215, 'transfer', 'IDR', 5, 1048577, 5894750, 161480712, 6291457, 58, 161480710, NULL, NULL, NULL, NULL),
	(161480714, 4102444819215, 'topup', 'IDR', 100, -1, NULL, NULL, 10485761, 1402, 161480711, NULL, NULL, NULL, NULL),
	(161480715, 4102444819215, 'withdraw', 'IDR', 10, 1048577, 5894740, 161480713, -3, NULL, NULL, NULL, NULL, NULL, NULL),
	(161480716, 4102444819215, 'transfer', 'IDR', 5, 1048577, 5894735, 161480715, 6291457, 63, 161480713, NULL, NULL, NULL, NULL);


--
-- Data for Name: order_lines; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.order_lines VALUES
	(60817409, 'tea', 1, 3000, 0),
	(61865985, 'tea', 2, 3000, 0),
	(62914561, 'ebook', 1, 499, 0),
	(63963137, 'ebook', 1, 499, 0),
	(65011713, 'tea', 1, 3000, 0),
	(66060289, 'rice', 1, 12000, 0),
	(70254593, 'ebook', 1, 499, 0),
	(71303169, 'ebook', 1, 499, 0),
	(72351745, 'rice', 1, 12000, 0),
	(72351745, 'tea', 3, 3000, 0),
	(67108865, 'rice', 1, 12000, 0),
	(67108865, 'tea', 3, 3000, 1),
	(68157441, 'rice', 1, 12000, 1),
	(68157441, 'tea', 3, 3000, 3),
	(76546049, 'tea', 1, 3000, 0),
	(158334985, 'tea', 1, 3000, 0);


--
-- Data for Name: orders; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.orders VALUES
	(60817409, 'ana', NULL),
	(61865985, 'ana', NULL),
	(62914561, 'ana', NULL),
	(63963137, 'ana', NULL),
	(65011713, 'ana', NULL),
	(66060289, 'budi', NULL),
	(67108865, 'ana', 'cart-1'),
	(68157441, 'ana', 'cart-2'),
	(69206017, 'budi', 'cart-1'),
	(70254593, 'ana', 'cart-3'),
	(71303169, 'ana', 'cart-4'),
	(72351745, 'budi', 'keyless'),
	(76546049, 'ana', NULL),
	(158334985, 'budi', NULL),
	(158334987, 'budi', 'batch');


--
-- Data for Name: products; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.products VALUES
	('retired', 56623105, 'IDR', 4102444817318, 'Retired', 2, 0, 0, 2),
	('tea', 53477377, 'IDR', 4102444817282, 'Teh "manis" é', 3000, 314, 1, 1),
	('rice', 54525953, 'IDR', 4102444817291, 'Nasi', 12000, 48, 1, 1),
	('ebook', 55574529, 'USD', 4102444817299, 'E-book', 499, 16, 1, 1);


--
-- Data for Name: refunds; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.refunds VALUES
	(15728641, 20000, 6000),
	(17825793, 900, 200),
	(20971521, 7000, 7000),
	(29360129, 800, 800),
	(35651585, 2500, 700),
	(67108865, 21000, 3000),
	(68157441, 21000, 21000),
	(158334978, 200, 200);


--
-- Data for Name: seals; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.seals VALUES
	(31457281, 0, 4102444812147, '\x8a2e9c5c184c0935d7420cabb91a90e232983c36904d2e526ed4a06ab83db279', '\x000000000010000220af2edb0000000000200002de3ea96800000000003000021bbc2d37000000000040000219c92ab800000000005000028265384300000000006000024f54c79f0000000000700001e11a778900000000008000024d5eb63d0000000000900002ad441b5e0000000000a0000244349ea00000000000b00002707696de0000000000c00002fc8a50b60000000000d0000227f397cc0000000000e0000281a6c3740000000000f000015ef902930000000001000001b291e2280000000001100001c1b9e49d000000000120000139a10f8300000000013000018d50212200000000014000015fa5341800000000016000017520583000000000017000012b6130aa0000000001800001b4f459100000000001900001b3381cbc0000000001a00001e9f182110000000001b00001f20a20ce0000000001c000016a5d7fd80000000001d00001185212830000000001e000018a2e9c5c'),
	(47185921, 31457281, 4102444816174, '\xe77384de0189252539b31a72eaaff8fd7d4ab79ba5dfb709e2da4d9173a501a6', '\x0000000001f00001b61779480000000002000001fc9406ba000000000210000104c6883d0000000002200001b02ecdf600000000023000012c0244f40000000002700001910e35530000000002900001ce5943770000000002b000015c4170790000000002d00001e77384de'),
	(113246210, 47185921, 4102444818181, '\xdd0feb5ce2143073312f733d128de41d56d792f5fd36bf2d3bc16ba665f13109', '\x0000000003a00001a8876f4e0000000003b00001ce75d3cf0000000003c00001dd72cca80000000003d000010ef77b350000000003e0000192050a5a0000000003f000016876a33f00000000040000011f70cf090000000004100001732c9bcb00000000042000014a5fe0b000000000043000011719d7700000000004400001ffe110ce000000000450000199d229c700000000046000019fc8a2620000000004700001bf8a32a000000000049000011e50c28e00000000058000012dd65d5c00000000062000022ea6cdc20000000006400002a23b74aa0000000006800002515a66150000000006a0000213f03ddd0000000006c00002dd0feb5c'),
	(157286406, 113246210, 4102444818573, '\xdbbdc22d38e22a67238bdab77dc413ff51937a219c7a9d15eeec5955dbc17577', '\x0000000006f0000234bdae120000000007100001f630387b0000000007200002c62b634300000000078000027c371b290000000007a000025ef16b770000000008700002c176bba0000000000890000236e1927b0000000008c000028b482f0f0000000008e0000229cce87c0000000009600001f445aad30000000009600002f504fe010000000009600004ca009bb60000000009600006dbbdc22d'),
	(160432223, 157286406, 4102444819194, '\x64122d57b25525e0851c722852be80151d156441a185991fc37e7aea807ba326', '\x00000000097000017d4191690000000009700002c72179060000000009700003651e2e8a0000000009700004837e26c8000000000970000921a60e4d000000000970000bb5871cb100000000098000015d67268c0000000009800002046e8da20000000009900001e7b9beb400000000099000026f0547dd000000000990000320a7d9120000000009900004f74761e70000000009900005b19b28e200000000099000066b9e511a000000000990000787ece80c0000000009900008bd4b01410000000009900009be9fec37000000000990000aaa79942b000000000990000beb3760a1000000000990000c70ca6267000000000990000d86062f84000000000990000e1d384a07000000000990000f834c53790000000009900010e661907e000000000990001195ef68aa00000000099000124d647a720000000009900013cffa57f000000000099000140379fd570000000009900015abcf085d0000000009900016cbb2d96000000000099000171e22b2ca00000000099000185bfabc37000000000990001914fa983f000000000990001a94134ac1000000000990001b33088881000000000990001cdf8b3b0e000000000990001d50252978000000000990001e55d30b55000000000990001fcddec1fe00000000099000205527297f0000000009900021dabb53a0000000000990002261690c890000000009900023b45241ef000000000990002410dea49e00000000099000254371532800000000099000265214732f00000000099000278c679a46000000000990002835a4a0df0000000009900029b349f91f000000000990002a877c0f87000000000990002b788ff02d000000000990002c2551afde000000000990002d864fc270000000000990002e73f867ec000000000990002f2e7c060200000000099000307ebd98b0000000000990003159da07bc0000000009900032d0b1c82f00000000099000337d58745d00000000099000344ac47142000000000990003506ca0f6500000000099000363cff1da9000000000990003798db243c0000000009900038aa2bd0b40000000009900039ebec7143000000000990003ae4a15daf000000000990003bd3511385000000000990003c4c018cd7000000000990003dfad85f81000000000990003efb432d34000000000990003fb0a6e3060000000009900040d56279fe0000000009900041d7d2f79400000000099000429b2a9194000000000990004303a9244c0000000009900044a2821a880000000009900045898049080000000009900046ecf77db200000000099000474fe47950000000000990004899a11d2d00000000099000495c7f1901000000000990004aea441fd7000000000990004bf87c7965000000000990004c4f698a80000000000990004d37fe20d6000000000990004ee3678c9e000000000990004fdad0e9480000000009900050a7e558f60000000009900051ee13a4b80000000009900052019f9e670000000009900053c61131ae0000000009900054d38340d80000000009900055fdec81470000000009900056541d9c1100000000099000576748a51d00000000099000580d703cea0000000009900059a8ce9186000000000990005a785d74b6000000000990005b1813e4c0000000000990005c53815441000000000990005dedda50ac000000000990005ef1441223000000000990005f64122d57'),
	(161480716, 160432223, 4102444820201, '\xfd167e3b3f42d89a503a863e74fbdf5c5dc99dfdb38eafd2c2c74dc01e5f19c6', '\x0000000009a000013f8fa9fe0000000009a00002aa3ee64b0000000009a00003b066a4830000000009a000048bc0378b0000000009a00005a835a5bc0000000009a00006fdf975600000000009a00007cd1e5b7b0000000009a00008d05eee6c0000000009a000093bceb3e80000000009a0000aee7ba9f70000000009a0000b208325ee0000000009a0000cfd167e3b');


--
-- Data for Name: sekali_format; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.sekali_format VALUES
	(1);


--
-- Data for Name: stock_changes; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.stock_changes VALUES
	(53477378, 'tea', 4102444817282, 500, NULL, 'key_fb7418beb2c2'),
	(54525954, 'rice', 4102444817291, 50, NULL, 'key_fb7418beb2c2'),
	(55574530, 'ebook', 4102444817299, 20, NULL, 'key_fb7418beb2c2'),
	(56623106, 'retired', 4102444817318, 0, NULL, 'key_fb7418beb2c2'),
	(58720257, 'tea', 4102444817335, 25, NULL, 'key_fb7418beb2c2'),
	(59768833, 'tea', 4102444817343, -200, NULL, 'key_fb7418beb2c2'),
	(73400322, 'tea', 4102444817465, 1, 67108865, 'key_fb7418beb2c2'),
	(74448898, 'rice', 4102444817487, 1, 68157441, 'key_fb7418beb2c2'),
	(74448899, 'tea', 4102444817487, 3, 68157441, 'key_fb7418beb2c2'),
	(158334989, 'rice', 4102444818597, 1, NULL, 'key_fb7418beb2c2');


--
-- Data for Name: topup_intents; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.topup_intents VALUES
	('ti_155785b3184d0f3fed1a8cf30665ec12', 1048577, 10000, 'Nota "7", kantin; é', '{"a":{"B":true,"y":null,"é":"😀\u0000/\""},"z":[1.50,1e3,-0,12345678901234567890]}', 4102444818067),
	('ti_295a4e042d7e74c37f5cd3225531bc9f', 115343361, 10000, NULL, NULL, 4102444818194),
	('ti_842d0b3ccb4c7b6c3117c8a2ae190b4a', 2097153, 10000, NULL, NULL, 4102444818238),
	('ti_1b61af98bd974f5e9292aaf03d8713b9', 3145729, 1990, NULL, NULL, 4102444818265),
	('ti_294d3d3cc670e2b076c735bbf201c2d8', 2097153, 10000, NULL, NULL, 4102444818296),
	('ti_a3d6fdadda4b00b05862bf0810c4778e', 136314881, 10000, NULL, NULL, 4102444818347),
	('ti_ba4c15cd2fc1be55db3310176c1ba321', 2097153, 10000, NULL, NULL, 4102444818371),
	('ti_ee81760122cdd55b462eaaf7ef35e641', 2097153, 10000, NULL, NULL, 4102444818419),
	('ti_6d4d9543a8b3b6cf09f003412f37e880', 2097153, 10000, NULL, NULL, 4102444818470),
	('ti_9bb2d717fb653748e82becaf06b0a702', 2097153, 10000, NULL, NULL, 4102444818491);


--
-- Data for Name: user_tokens; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.user_tokens VALUES
	('\x541602f9191bbf6cec867986b14fdf6839f04ccfcedc7f6b2aa149d17bfe33f9', 'ana', '\x72409f1943081564848b3cd7152faa7d7cd8db9945cc41944e640a95264a2ecb', 4102448411335),
	('\x090b41a18afea7946f12597abf9a7a6e3558fefe547005858d34601575d3813d', 'budi', '\x66fb6c8f9e74a7bf5415d444c607db9a80b70c930155fc24c528e5b2f9d0b5e3', 4102448411347),
	('\x38efd2cd9577f8e821609cc3a4c7d9f23e8903fcf329b007999a9d73bdd54274', 'ana', '\xcfc4da074c3ceb0b30de344f4373598a81ba319742eec7ab4680f62094a7ec5e', 4102448411351);


--
-- Data for Name: wallet_changes; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.wallet_changes VALUES
	(91226113, 91226115, 4102444818007, 'key_fb7418beb2c2', 0, 5000, 100000),
	(93323265, 93323267, 4102444818019, 'key_env', 0, 0, 10),
	(93323265, 94371842, 4102444818027, 'key_env', 1, 0, NULL),
	(115343361, 119537669, 4102444818220, 'stripe', 1, 0, NULL),
	(136314881, 137363458, 4102444818349, 'key_env', 1, 0, NULL);


--
-- Data for Name: wallet_marks; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.wallet_marks VALUES
	(1048577, 161480709, 4102444819215, 1023);


--
-- Data for Name: wallets; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.wallets VALUES
	(4194305, 'budi', 'KWD', 4102444811483, 7040, 0, 0, 0, 0, NULL, 0, 1, 4194306, 1, 1),
	(5242881, 'budi', 'COIN', 4102444811487, 9007199254740991, 0, 0, 0, 0, NULL, 0, 1, 5242882, 1, 1),
	(9437185, ' ana', 'IDR', 4102444811524, 1001, 0, 0, 0, 0, NULL, 0, 1, 9437186, 1, 1),
	(11534337, 'José', 'IDR', 4102444811539, 1003, 0, 0, 0, 0, NULL, 0, 1, 11534338, 1, 1),
	(13631489, '=o''neil/😀', 'IDR', 4102444811547, 1005, 0, 0, 0, 0, NULL, 0, 1, 13631490, 1, 1),
	(14680065, 'a​na', 'IDR', 4102444811554, 1006, 0, 0, 0, 0, NULL, 0, 1, 14680066, 1, 1),
	(157286405, 'dewi', 'IDR', 4102444818558, 2000, 0, 2000, 0, 0, NULL, 0, 1, 157286406, 1, 1),
	(157286403, 'dewi', 'USD', 4102444818558, 1050, 0, 0, 0, 0, NULL, 0, 1, 157286404, 1, 1),
	(12582913, 'José', 'IDR', 4102444811543, 76004, 0, 0, 0, 0, NULL, 0, 1, 157286402, 2, 1),
	(91226113, 'overdrawn', 'IDR', 4102444818007, -4000, 0, 0, 0, 5000, 100000, 0, 2, 92274689, 1, 2),
	(22020097, 'budi', 'USD', 4102444811594, 70, 0, 0, 0, 0, NULL, 0, 1, 23068673, 1, 8),
	(93323265, 'frozen', 'IDR', 4102444818019, 0, 0, 0, 0, 0, NULL, 1, 3, NULL, 0, 0),
	(8388609, 'ana ', 'IDR', 4102444811516, 1050, 0, 0, 0, 0, NULL, 0, 1, 158334980, 2, 9),
	(2097153, 'budi', 'IDR', 4102444811467, 865590, 0, 230, 0, 0, NULL, 0, 1, 159383554, 20, 383),
	(10485761, 'Ana', 'IDR', 4102444811534, 1402, 0, 0, 0, 0, NULL, 0, 1, 161480714, 5, 1),
	(1048577, 'ana', 'IDR', 4102444811456, 5894735, 4000, 857700, 0, 0, NULL, 0, 1, 161480716, 133, 12),
	(6291457, '42', 'IDR', 4102444811491, 63, 0, 0, 0, 0, NULL, 0, 1, 161480716, 6, 9),
	(115343361, 'debtor', 'IDR', 4102444818194, -9000, 0, 0, 9000, 0, NULL, 1, 2, 119537666, 3, 259),
	(3145729, 'ana', 'USD', 4102444811475, 98609, 300, 0, 0, 0, NULL, 0, 1, 127926274, 14, 383),
	(136314881, 'waiting', 'IDR', 4102444818347, 0, 0, 0, 0, 0, NULL, 1, 2, NULL, 0, 0);


--
-- Data for Name: webhook_deliveries; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.webhook_deliveries VALUES
	(134428911773417506, 134428911580971010, 52428801, 'hold.expired', 4102444817171, 'pending', 1, 503, 'the endpoint answered 503', 4102540008659, 4102444817332),
	(134428911784755233, 134428911580807169, 78643201, 'job.failed', 4102444817618, 'failed', 1, 410, 'the endpoint answered 410', NULL, 4102444817655),
	(134428911788621856, 134428911580446720, 79691777, 'anomaly.webhook_disabled', 4102444817710, 'delivered', 1, 200, NULL, NULL, 4102444817799),
	(134428911792521248, 134428911580446720, 90177537, 'job.parked', 4102444817838, 'delivered', 1, 200, NULL, NULL, 4102444817896),
	(134428911801663522, 134428911580971010, 109051907, 'intent.reinstated', 4102444818136, 'pending', 1, 503, 'the endpoint answered 503', 4102545360305, 4102444818172),
	(134428911803891746, 134428911580971010, 113246211, 'intent.reinstated', 4102444818171, 'pending', 1, 503, 'the endpoint answered 503', 4102533037398, 4102444818243);


--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.webhooks VALUES
	(134428911581102083, 3, 'http://127.0.0.1:45241/200', NULL, 'whsec_3E7F09tUiZmbfskHoMngwhneHCy+mC/sxwiZ/6+7C2c=', 0, 4102444811435, 0, 134428911581102083, NULL, 0),
	(134428911580446720, 0, 'http://127.0.0.1:45241/200', 'anomaly.webhook_disabled job.parked', 'whsec_POpAqmXTrId6OzhsnxbSfWbHzdJm/xAvEhpg2YHVcLE=', 1, 4102444811415, 159383556, 134428911816867840, -8614657048717802842, 4102444819658),
	(134428911580807169, 1, 'http://127.0.0.1:45241/410', 'job.failed', 'whsec_aqwpUvP6LamWN+l46wOOilHp2fPgcXhB1QIZyudoqKM=', 0, 4102444811426, 78643201, 134428911784755233, -3113240817529789658, 4102444817714),
	(134428911580971010, 2, 'http://127.0.0.1:45241/503', 'hold.expired intent.reinstated', 'whsec_NT3phOEEXqywEd7De1lLRcd+HQDBPwTdV0jkyIpIVXw=', 0, 4102444811431, 159383556, 134428911817654274, 2476051635947355360, 4102444818814);


--
-- Name: id_blocks; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.id_blocks', 161480705, true);


--
-- Name: account_totals account_totals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.account_totals
    ADD CONSTRAINT account_totals_pkey PRIMARY KEY (currency, account);


--
-- Name: api_keys api_keys_digest_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_digest_key UNIQUE (digest);


--
-- Name: api_keys api_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);


--
-- Name: credits credits_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.credits
    ADD CONSTRAINT credits_pkey PRIMARY KEY (id);


--
-- Name: currencies currencies_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.currencies
    ADD CONSTRAINT currencies_pkey PRIMARY KEY (code);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);


--
-- Name: gateway_notifications gateway_notifications_payment_id_digest_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.gateway_notifications
    ADD CONSTRAINT gateway_notifications_payment_id_digest_key UNIQUE (payment_id, digest);


--
-- Name: gateway_notifications gateway_notifications_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.gateway_notifications
    ADD CONSTRAINT gateway_notifications_pkey PRIMARY KEY (id);


--
-- Name: gateway_payments gateway_payments_gateway_payment_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.gateway_payments
    ADD CONSTRAINT gateway_payments_gateway_payment_id_key UNIQUE (gateway, payment_id);


--
-- Name: gateway_payments gateway_payments_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.gateway_payments
    ADD CONSTRAINT gateway_payments_pkey PRIMARY KEY (transaction_id);


--
-- Name: holds holds_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (id);


--
-- Name: idempotency_keys idempotency_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (owner, key);


--
-- Name: installation installation_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (id);


--
-- Name: jobs jobs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);


--
-- Name: journal journal_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (id);


--
-- Name: order_lines order_lines_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.order_lines
    ADD CONSTRAINT order_lines_pkey PRIMARY KEY (order_id, product_id);


--
-- Name: orders orders_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);


--
-- Name: products products_number_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.products
    ADD CONSTRAINT products_number_key UNIQUE (number);


--
-- Name: products products_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.products
    ADD CONSTRAINT products_pkey PRIMARY KEY (id);


--
-- Name: refunds refunds_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.refunds
    ADD CONSTRAINT refunds_pkey PRIMARY KEY (transaction_id);


--
-- Name: seals seals_after_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.seals
    ADD CONSTRAINT seals_after_id_key UNIQUE (after_id);


--
-- Name: seals seals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.seals
    ADD CONSTRAINT seals_pkey PRIMARY KEY (last_id);


--
-- Name: stock_changes stock_changes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.stock_changes
    ADD CONSTRAINT stock_changes_pkey PRIMARY KEY (id);


--
-- Name: topup_intents topup_intents_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.topup_intents
    ADD CONSTRAINT topup_intents_pkey PRIMARY KEY (id);


--
-- Name: user_tokens user_tokens_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.user_tokens
    ADD CONSTRAINT user_tokens_pkey PRIMARY KEY (digest);


--
-- Name: wallet_changes wallet_changes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.wallet_changes
    ADD CONSTRAINT wallet_changes_pkey PRIMARY KEY (wallet_id, id);


--
-- Name: wallet_marks wallet_marks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.wallet_marks
    ADD CONSTRAINT wallet_marks_pkey PRIMARY KEY (wallet_id, transaction_id);


--
-- Name: wallets wallets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.wallets
    ADD CONSTRAINT wallets_pkey PRIMARY KEY (id);


--
-- Name: wallets wallets_user_id_currency_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.wallets
    ADD CONSTRAINT wallets_user_id_currency_key UNIQUE (user_id, currency);


--
-- Name: webhook_deliveries webhook_deliveries_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT webhook_deliveries_pkey PRIMARY KEY (id);


--
-- Name: webhooks webhooks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);


--
-- Name: webhooks webhooks_slot_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_slot_key UNIQUE (slot);


--
-- Name: credits_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX credits_by_expiry ON public.credits USING btree (expires_at);


--
-- Name: credits_by_wallet; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX credits_by_wallet ON public.credits USING btree (wallet_id);


--
-- Name: deliveries_by_status; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX deliveries_by_status ON public.webhook_deliveries USING btree (webhook_id, status, id);


--
-- Name: deliveries_by_turn; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX deliveries_by_turn ON public.webhook_deliveries USING btree (webhook_id, next_attempt_at, id) WHERE (next_attempt_at IS NOT NULL);


--
-- Name: events_by_topic; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_by_topic ON public.events USING btree (topic, id);


--
-- Name: gateway_notifications_by_alias; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX gateway_notifications_by_alias ON public.gateway_notifications USING btree (alias) WHERE (alias IS NOT NULL);


--
-- Name: gateway_notifications_by_intent; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX gateway_notifications_by_intent ON public.gateway_notifications USING btree (intent_id, id);


--
-- Name: gateway_notifications_by_status; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX gateway_notifications_by_status ON public.gateway_notifications USING btree (status, id);


--
-- Name: gateway_payments_by_intent; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX gateway_payments_by_intent ON public.gateway_payments USING btree (intent_id);


--
-- Name: jobs_by_status; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_status ON public.jobs USING btree (status, id);


--
-- Name: journal_by_kind; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX journal_by_kind ON public.journal USING btree (kind, id) WHERE (kind <> 'topup'::text);


--
-- Name: journal_by_reference; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX journal_by_reference ON public.journal USING btree (reference, id) WHERE (reference IS NOT NULL);


--
-- Name: one_order_per_cart; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX one_order_per_cart ON public.orders USING btree (user_id, cart_id) WHERE (cart_id IS NOT NULL);


--
-- Name: open_holds_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX open_holds_by_expiry ON public.holds USING btree (expires_at) WHERE (status = 'held'::text);


--
-- Name: open_holds_by_wallet; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX open_holds_by_wallet ON public.holds USING btree (wallet_id, expires_at) WHERE (status = 'held'::text);


--
-- Name: refusals_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX refusals_by_expiry ON public.idempotency_keys USING btree (expires_at) WHERE (expires_at IS NOT NULL);


--
-- Name: user_tokens_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX user_tokens_by_expiry ON public.user_tokens USING btree (expires_at);


--
-- Name: journal journal_is_append_only; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER journal_is_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.journal FOR EACH STATEMENT EXECUTE FUNCTION public.sekali_append_only();


--
-- Name: credits credits_wallet_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.credits
    ADD CONSTRAINT credits_wallet_id_fkey FOREIGN KEY (wallet_id) REFERENCES public.wallets(id);


--
-- Name: gateway_notifications gateway_notifications_transaction_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.gateway_notifications
    ADD CONSTRAINT gateway_notifications_transaction_id_fkey FOREIGN KEY (transaction_id) REFERENCES public.gateway_payments(transaction_id);


--
-- Name: gateway_payments gateway_payments_intent_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.gateway_payments
    ADD CONSTRAINT gateway_payments_intent_id_fkey FOREIGN KEY (intent_id) REFERENCES public.topup_intents(id);


--
-- Name: gateway_payments gateway_payments_transaction_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.gateway_payments
    ADD CONSTRAINT gateway_payments_transaction_id_fkey FOREIGN KEY (transaction_id) REFERENCES public.journal(id);


--
-- Name: holds holds_wallet_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.holds
    ADD CONSTRAINT holds_wallet_id_fkey FOREIGN KEY (wallet_id) REFERENCES public.wallets(id);


--
-- Name: installation installation_default_currency_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_default_currency_fkey FOREIGN KEY (default_currency) REFERENCES public.currencies(code);


--
-- Name: jobs jobs_product_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_product_id_fkey FOREIGN KEY (product_id) REFERENCES public.products(id);


--
-- Name: order_lines order_lines_order_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.order_lines
    ADD CONSTRAINT order_lines_order_id_fkey FOREIGN KEY (order_id) REFERENCES public.orders(id);


--
-- Name: order_lines order_lines_product_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.order_lines
    ADD CONSTRAINT order_lines_product_id_fkey FOREIGN KEY (product_id) REFERENCES public.products(id);


--
-- Name: orders orders_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_id_fkey FOREIGN KEY (id) REFERENCES public.journal(id);


--
-- Name: products products_currency_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.products
    ADD CONSTRAINT products_currency_fkey FOREIGN KEY (currency) REFERENCES public.currencies(code);


--
-- Name: refunds refunds_transaction_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.refunds
    ADD CONSTRAINT refunds_transaction_id_fkey FOREIGN KEY (transaction_id) REFERENCES public.journal(id);


--
-- Name: stock_changes stock_changes_product_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.stock_changes
    ADD CONSTRAINT stock_changes_product_id_fkey FOREIGN KEY (product_id) REFERENCES public.products(id);


--
-- Name: topup_intents topup_intents_wallet_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.topup_intents
    ADD CONSTRAINT topup_intents_wallet_id_fkey FOREIGN KEY (wallet_id) REFERENCES public.wallets(id);


--
-- Name: wallet_changes wallet_changes_wallet_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.wallet_changes
    ADD CONSTRAINT wallet_changes_wallet_id_fkey FOREIGN KEY (wallet_id) REFERENCES public.wallets(id);


--
-- Name: wallets wallets_currency_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.wallets
    ADD CONSTRAINT wallets_currency_fkey FOREIGN KEY (currency) REFERENCES public.currencies(code);


--
-- Name: webhook_deliveries webhook_deliveries_webhook_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT webhook_deliveries_webhook_id_fkey FOREIGN KEY (webhook_id) REFERENCES public.webhooks(id);


--
-- PostgreSQL database dump complete
--


