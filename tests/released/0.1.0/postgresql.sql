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

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: alerts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.alerts (
    id text NOT NULL,
    interface_id text,
    rule text,
    subject text,
    state text,
    summary text,
    owner text,
    deputy text,
    acknowledged_by text,
    raised_at bigint,
    due bigint,
    resolved_at bigint,
    acknowledged_at bigint,
    wording json
);


--
-- Name: channels; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.channels (
    id text NOT NULL,
    since bigint
);


--
-- Name: days; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.days (
    interface_id text NOT NULL,
    day text NOT NULL,
    status text,
    currency text,
    sent_value text,
    booked_value text,
    value_difference text,
    sent bigint,
    booked bigint,
    difference bigint,
    attempts bigint,
    missing bigint,
    duplicate bigint,
    unexpected bigint,
    reversed bigint,
    value_mismatch bigint,
    key_conflict bigint,
    no_key bigint,
    pending bigint,
    held bigint,
    last_success bigint,
    last_booked bigint,
    newest_attempt bigint,
    newest_booking bigint,
    last_hour bigint,
    blind boolean,
    final boolean,
    stale boolean,
    detail json,
    pruned json
);


--
-- Name: decisions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.decisions (
    id integer NOT NULL,
    interface_id text,
    action text,
    subject text,
    "user" text,
    reason text,
    at bigint,
    attempts bigint,
    last_at bigint
);


--
-- Name: decisions_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.decisions_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: decisions_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.decisions_id_seq OWNED BY public.decisions.id;


--
-- Name: deliveries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.deliveries (
    channel_id text NOT NULL,
    subject text NOT NULL,
    step text NOT NULL,
    at bigint
);


--
-- Name: files; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.files (
    id bigint NOT NULL,
    first_read bigint,
    last_read bigint,
    size bigint,
    resume_at bigint,
    last_instant bigint,
    interface_id text,
    side text,
    source text,
    name text,
    description text,
    sha256 text,
    first_record text,
    failure text,
    is_query boolean,
    whole boolean,
    withdrawn boolean,
    places json,
    counts json,
    tail_counts json,
    problems json
);


--
-- Name: finding_changes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.finding_changes (
    id integer NOT NULL,
    finding_id text,
    change text,
    run bigint,
    clock bigint
);


--
-- Name: finding_changes_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.finding_changes_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: finding_changes_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.finding_changes_id_seq OWNED BY public.finding_changes.id;


--
-- Name: findings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.findings (
    id text NOT NULL,
    interface_id text,
    kind text,
    key text,
    day text,
    first_day text,
    last_day text,
    state text,
    type text,
    sent_value text,
    booked_value text,
    sent_currency text,
    booked_currency text,
    side text,
    reason text,
    text text,
    closed_by text,
    closed_reason text,
    attempts bigint,
    bookings bigint,
    lines bigint,
    first_at bigint,
    file_id bigint,
    line bigint,
    first_seen bigint,
    first_run bigint,
    closed_at bigint,
    pruned boolean
);


--
-- Name: identity; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.identity (
    id text NOT NULL
);


--
-- Name: interfaces; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.interfaces (
    id text NOT NULL,
    name text,
    direction text,
    settings text,
    pruned_before text,
    clock bigint,
    sighted_clock bigint,
    missing_before bigint,
    sent_known_until bigint,
    resends_seen bigint,
    first_event bigint,
    last_sent bigint,
    last_booked bigint
);


--
-- Name: polls; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.polls (
    id integer NOT NULL,
    message_id text,
    result text,
    run bigint,
    at bigint,
    code bigint
);


--
-- Name: polls_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.polls_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: polls_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.polls_id_seq OWNED BY public.polls.id;


--
-- Name: portions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.portions (
    id bigint NOT NULL,
    file_id bigint,
    reading bigint,
    rows bigint,
    bad_rows bigint,
    dated_rows bigint,
    first_instant bigint,
    last_instant bigint,
    interface_id text,
    description text,
    standing text,
    segment text,
    first_day date,
    last_day date
);


--
-- Name: queue; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.queue (
    id text NOT NULL,
    interface_id text,
    key text,
    day text,
    value text,
    currency text,
    outcome text,
    status text,
    retry_after text,
    method text,
    payload text,
    wire_key text,
    receiver_outcome text,
    receiver_status text,
    error text,
    error_type text,
    cause text,
    attempts bigint,
    code bigint,
    first_at bigint,
    last_at bigint,
    entered_at bigint,
    maybe_applied boolean,
    varied boolean,
    held boolean
);


--
-- Name: readings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.readings (
    id bigint NOT NULL,
    file_id bigint,
    run bigint,
    clock bigint,
    size bigint,
    interface_id text,
    name text,
    sha256 text,
    description text,
    writable boolean
);


--
-- Name: recon_version; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.recon_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: resends; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.resends (
    id integer NOT NULL,
    interface_id text,
    key text,
    method text,
    retry_after text,
    error text,
    run bigint,
    at bigint,
    code bigint
);


--
-- Name: resends_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.resends_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: resends_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.resends_id_seq OWNED BY public.resends.id;


--
-- Name: restatements; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.restatements (
    id integer NOT NULL,
    interface_id text,
    day text,
    run bigint,
    clock bigint,
    was json,
    now json
);


--
-- Name: restatements_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.restatements_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: restatements_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.restatements_id_seq OWNED BY public.restatements.id;


--
-- Name: runs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.runs (
    id integer NOT NULL,
    command text,
    state text,
    first_day text,
    last_day text,
    interface text,
    "user" text,
    host text,
    settings_sha256 text,
    output text,
    report text,
    started bigint,
    finished bigint,
    clock bigint,
    exit_status bigint,
    pid bigint,
    committed boolean
);


--
-- Name: runs_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.runs_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: runs_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.runs_id_seq OWNED BY public.runs.id;


--
-- Name: segments; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.segments (
    id text NOT NULL,
    interface_id text,
    sha256 text,
    size bigint,
    changed bigint,
    portions json
);


--
-- Name: sources; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sources (
    interface_id text NOT NULL,
    side text NOT NULL,
    name text NOT NULL,
    state text,
    location text,
    processed_lines bigint,
    filtered_lines bigint,
    failed_lines bigint,
    first_time bigint,
    last_time bigint,
    last_good_read bigint,
    file_count bigint,
    files json,
    errors json,
    problems json,
    notes json
);


--
-- Name: decisions id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.decisions ALTER COLUMN id SET DEFAULT nextval('public.decisions_id_seq'::regclass);


--
-- Name: finding_changes id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.finding_changes ALTER COLUMN id SET DEFAULT nextval('public.finding_changes_id_seq'::regclass);


--
-- Name: polls id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.polls ALTER COLUMN id SET DEFAULT nextval('public.polls_id_seq'::regclass);


--
-- Name: resends id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.resends ALTER COLUMN id SET DEFAULT nextval('public.resends_id_seq'::regclass);


--
-- Name: restatements id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.restatements ALTER COLUMN id SET DEFAULT nextval('public.restatements_id_seq'::regclass);


--
-- Name: runs id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.runs ALTER COLUMN id SET DEFAULT nextval('public.runs_id_seq'::regclass);


--
-- Data for Name: alerts; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.alerts VALUES ('bcb1531de9f8a803', '33b4fd29096cbde4', 'daily_difference', '2026-06-01', 'resolved', '2026-06-01: 2 sent, 1 booked, 1 open finding', 'owner@example.com', 'deputy@example.com', NULL, 1780372800000000, 1780387200000000, 1780459200000000, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-01", "count": 1, "sent": 2, "booked": 1}}');
INSERT INTO public.alerts VALUES ('1a06cefe4b0fff76', '9447218bbbc05995', 'source_failed', 'lines', 'open', '2 lines are unreadable', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "{count} line is unreadable|{count} lines are unreadable", "values": {"count": 2}}');
INSERT INTO public.alerts VALUES ('64a5048724bf6453', '9447218bbbc05995', 'daily_difference', '2026-06-01', 'open', '2026-06-01: 2 sent, 1 booked, 1 open finding', 'owner@example.com', 'deputy@example.com', NULL, 1780372800000000, 1780387200000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-01", "count": 1, "sent": 2, "booked": 1}}');
INSERT INTO public.alerts VALUES ('a286a02ea9124039', '9447218bbbc05995', 'oldest_open', '', 'open', 'The oldest message in the queue was first sent at 2026-06-01T10:00:00+02:00', 'owner@example.com', 'deputy@example.com', NULL, 1780372800000000, 1780387200000000, NULL, NULL, '{"text": "The oldest message in the queue was first sent at {at}", "values": {"at": 1780300800000000}}');
INSERT INTO public.alerts VALUES ('92af05f7550149ac', '33b4fd29096cbde4', 'daily_difference', '2026-06-02', 'open', '2026-06-02: 5 sent, 4 booked, 3 open findings', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-02", "count": 3, "sent": 5, "booked": 4}}');
INSERT INTO public.alerts VALUES ('e8877b779b12e9f8', '33b4fd29096cbde4', 'clock_skew', '', 'resolved', 'The receiver''s clock is about 5m behind the sender''s (300 s; bookings before their message: 1)', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, 1780545600000000, NULL, '{"text": "The receiver''s clock is about {span} behind the sender''s ({seconds} s; bookings before their message: {count})", "values": {"count": 1, "span": 300000000, "seconds": 300}}');
INSERT INTO public.alerts VALUES ('37e70f2620c4a085', '33b4fd29096cbde4', 'daily_difference', '2026-06-03', 'open', '2026-06-03: 3 sent, 0 booked, 3 open findings', 'owner@example.com', 'deputy@example.com', NULL, 1780545600000000, 1780560000000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-03", "count": 3, "sent": 3, "booked": 0}}');
INSERT INTO public.alerts VALUES ('40ca414c586fee6f', '9447218bbbc05995', 'source_failed', '', 'open', 'A source failed, so nothing was judged: booked', 'owner@example.com', 'deputy@example.com', NULL, 1780545600000000, 1780560000000000, NULL, NULL, '{"text": "A source failed, so nothing was judged: {sources}", "values": {"sources": "booked"}}');
INSERT INTO public.alerts VALUES ('4d579734e64b3c3d', '33b4fd29096cbde4', 'oldest_open', '', 'open', 'The oldest message in the queue was first sent at 2026-06-02T11:00:00+02:00', 'owner@example.com', 'deputy@example.com', 'operator', 1780372800000000, 1780387200000000, NULL, 1780632000000000, '{"text": "The oldest message in the queue was first sent at {at}", "values": {"at": 1780390800000000}}');


--
-- Data for Name: channels; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.channels VALUES ('31e06f7d89feb99a', 1780286400000000);
INSERT INTO public.channels VALUES ('c53dba697aee7d4a', 1780286400000000);


--
-- Data for Name: days; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.days VALUES ('9447218bbbc05995', '2026-06-01', 'difference', NULL, '4.00', '2.50', '1.50', 2, 1, 1, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1780300860000000, 1780300860000000, 1780300800000000, 1780300860000000, 1780300800000000, false, true, true, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "2.50", "booked_value": "2.50", "last_booked": 1780300860000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "missing", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": "1.50", "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780300800000000, "sent": 2, "booked": 1, "missing": 1, "first_missing": 1780300800000000, "last_missing": 1780300800000000, "attempts": 2, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "2.50", "booked_value": "2.50", "last_booked": 1780300860000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}]}');
INSERT INTO public.days VALUES ('9447218bbbc05995', '2026-06-02', 'incomplete', NULL, '4.00', '4.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780387260000000, 1780387260000000, 1780387200000000, 1780387260000000, 1780387200000000, false, true, true, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "4.00", "booked_value": "4.00", "last_booked": 1780387260000000}], "hours": [{"hour": 1780387200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('33b4fd29096cbde4', '2026-06-01', 'explained', NULL, '30.00', '10.00', '20.00', 2, 1, 1, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1780300860000000, 1780300860000000, 1780304400000000, 1780300860000000, 1780304400000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "10.00", "booked_value": "10.00", "last_booked": 1780300860000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "missing", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": "20.00", "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780304400000000, "sent": 1, "booked": 0, "missing": 1, "first_missing": 1780304400000000, "last_missing": 1780304400000000, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "10.00", "booked_value": "10.00", "last_booked": 1780300860000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "missing", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": "20.00", "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780304400000000, "sent": 1, "booked": 0, "missing": 1, "first_missing": 1780304400000000, "last_missing": 1780304400000000, "attempts": 1, "limited": 0}]}');
INSERT INTO public.days VALUES ('33b4fd29096cbde4', '2026-06-04', 'ok', NULL, '5.00', '5.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780560060000000, 1780560060000000, 1780560000000000, 1780560060000000, 1780560000000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "5.00", "booked_value": "5.00", "last_booked": 1780560060000000}], "hours": [{"hour": 1780560000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('33b4fd29096cbde4', '2026-06-02', 'difference', NULL, '250.25', '190.25', '60.00', 5, 4, 1, 5, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1780470000000000, 1780470000000000, 1780401600000000, 1780394460000000, 1780401600000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "duplicate", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 2, "sent_value": "50.00", "booked_value": "100.00", "last_booked": 1780394460000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 2, "sent": 2, "attempts": 2, "booked": 2, "sent_value": "90.25", "booked_value": "90.25", "last_booked": 1780470000000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "missing", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": "40.00", "booked_value": null, "last_booked": null}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "no_key", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": "70.00", "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780387200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780390800000000, "sent": 1, "booked": 0, "missing": 1, "first_missing": 1780390800000000, "last_missing": 1780390800000000, "attempts": 1, "limited": 0}, {"hour": 1780394400000000, "sent": 1, "booked": 2, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780398000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780401600000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 60, "p95": 72000, "early": 1, "early_median": -300}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('33b4fd29096cbde4', '2026-06-03', 'difference', NULL, '6.00', '0.00', '6.00', 3, 0, 3, 4, 3, 0, 0, 0, 0, 0, 0, 0, 0, 1780470000000000, NULL, 1780473720000000, 1780470000000000, 1780549200000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "missing", "held": false, "keys": 3, "sent": 3, "attempts": 4, "booked": 0, "sent_value": "6.00", "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780473600000000, "sent": 3, "booked": 0, "missing": 3, "first_missing": 1780473600000000, "last_missing": 1780473720000000, "attempts": 3, "limited": 0}, {"hour": 1780549200000000, "sent": 0, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('33b4fd29096cbde4', '2026-06-05', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780560060000000, NULL, NULL, NULL, NULL, false, NULL, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('9447218bbbc05995', '2026-06-03', 'incomplete', NULL, '7.00', '7.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780473660000000, 1780473660000000, 1780473600000000, 1780473660000000, 1780473600000000, true, NULL, true, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "7.00", "booked_value": "7.00", "last_booked": 1780473660000000}], "hours": [{"hour": 1780473600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('9447218bbbc05995', '2026-06-04', 'incomplete', NULL, '9.00', '9.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780560060000000, 1780560060000000, 1780560000000000, 1780560060000000, 1780560000000000, true, NULL, true, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "9.00", "booked_value": "9.00", "last_booked": 1780560060000000}], "hours": [{"hour": 1780560000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('9447218bbbc05995', '2026-06-05', 'incomplete', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780560060000000, NULL, NULL, NULL, NULL, true, NULL, true, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);


--
-- Data for Name: decisions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.decisions VALUES (1, '33b4fd29096cbde4', 'close', '7190ee0ad910bc1d', 'operator', 'a test order', 1780372800000000, NULL, NULL);
INSERT INTO public.decisions VALUES (2, NULL, 'prune', 'before 2026-06-02', 'operator', NULL, 1780372800000000, NULL, NULL);
INSERT INTO public.decisions VALUES (3, '33b4fd29096cbde4', 'withdraw', 'orders-booked-wrong.csv (sha256 f6cde2af00bfea8073b0e4c7ee1f4a52470fdf063246f9892f606ed0f0fbca5b)', 'operator', 'from the test system', 1780459200000000, NULL, NULL);
INSERT INTO public.decisions VALUES (4, '9447218bbbc05995', 'close', 'b7d27a15dac0321f', 'operator', 'no invoice', 1780459200000000, NULL, NULL);
INSERT INTO public.decisions VALUES (5, '33b4fd29096cbde4', 'confirm', '283dd64163038ff1', 'operator', 'never arrived', 1780545600000000, 1, 1780473600000000);
INSERT INTO public.decisions VALUES (6, '33b4fd29096cbde4', 'confirm', '77e78c9d25951a6a', 'operator', 'never arrived', 1780549200000000, 1, 1780473660000000);
INSERT INTO public.decisions VALUES (7, '33b4fd29096cbde4', 'ack', '4d579734e64b3c3d', 'operator', NULL, 1780632000000000, NULL, NULL);


--
-- Data for Name: deliveries; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '64a5048724bf6453', 'raised', 1780372800000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'a286a02ea9124039', 'raised', 1780372800000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'bcb1531de9f8a803', 'raised', 1780372800000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '4d579734e64b3c3d', 'raised', 1780372800000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '64a5048724bf6453', 'raised', 1780372800000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'a286a02ea9124039', 'raised', 1780372800000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'bcb1531de9f8a803', 'raised', 1780372800000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '4d579734e64b3c3d', 'raised', 1780372800000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '64a5048724bf6453', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'a286a02ea9124039', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'bcb1531de9f8a803', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '1a06cefe4b0fff76', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '1a06cefe4b0fff76', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'e8877b779b12e9f8', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'e8877b779b12e9f8', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '92af05f7550149ac', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '92af05f7550149ac', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '40ca414c586fee6f', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '40ca414c586fee6f', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '37e70f2620c4a085', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '37e70f2620c4a085', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '64a5048724bf6453', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'a286a02ea9124039', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'bcb1531de9f8a803', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '1a06cefe4b0fff76', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '1a06cefe4b0fff76', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'e8877b779b12e9f8', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'e8877b779b12e9f8', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '92af05f7550149ac', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '92af05f7550149ac', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '40ca414c586fee6f', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '40ca414c586fee6f', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '37e70f2620c4a085', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '37e70f2620c4a085', 'overdue', 1780632000000000);


--
-- Data for Name: files; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.files VALUES (16777224, 1780372800000000, 1780372800000000, 42, 2, NULL, '33b4fd29096cbde4', 'booked', '', 'orders-booked-01.csv', '9763fba5f8bf99db', '5b06b61b6fc66d909ace10280de9da6e9cd762524a7c1473d39d5ab5ca86a178', '9eb7e4897c9c299e', '', false, true, false, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777225, 1780372800000000, 1780372800000000, 89, 3, NULL, '33b4fd29096cbde4', 'sent', '', 'orders-sent-01.csv', '68d22cc28ef4ac28', '4c7a2a5723f8e9c6331c3ec85539fed339bb19c2b37b1cf3936334b3ee691e42', '160f4e2c8bd4237b', '', false, true, false, '{}', '[2, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777234, 1780372800000000, 1780372800000000, 77, 3, NULL, '9447218bbbc05995', 'sent', '', 'invoices-sent-01.csv', 'ffb3593e863494b8', '48682e60c86041766b924c348ffa8e3a837b0a23829ae19d7e49c0bfeb260bbc', '6e9854bd4e8545b8', '', false, true, false, '{}', '[2, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777235, 1780372800000000, 1780372800000000, 50, 2, NULL, '9447218bbbc05995', 'booked', '', 'invoices-booked-01.csv', 'ffb3593e863494b8', '88a64cf35766d1661e206161fb491fd640d48fea3f79ca9a08844d842a4328e1', '5c12ba411eb4f4c7', '', false, true, false, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886089, 1780545600000000, 1780545600000000, 154, 4, NULL, '33b4fd29096cbde4', 'sent', '', 'orders-sent-03.csv', '68d22cc28ef4ac28', '91f7068fb6b9174714b2c13456e08c06a0dd1d7d7719e62d0ae85d785aaa3226', 'fcf4ae7ab9f10519', '', false, true, false, '{}', '[3, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108872, 1780459200000000, 1780459200000000, 100, 4, NULL, '33b4fd29096cbde4', 'booked', '', 'orders-booked-02.csv', '9763fba5f8bf99db', 'c5808aa994ee8b346df67c1dc1f3de919877060f2f8cb28ce595daf20fad50d5', '48f66db8db773707', '', false, true, false, '{}', '[3, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108873, 1780459200000000, 1780459200000000, 179, 6, NULL, '33b4fd29096cbde4', 'sent', '', 'orders-sent-02.csv', '68d22cc28ef4ac28', 'f07193763f66b103017c4738dd56a79fa7dc75cc0063ff9bab0876774797f9c0', '21ef0851d0b78b78', '', false, true, false, '{}', '[5, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108878, 1780459200000000, 1780459200000000, 41, 2, NULL, '33b4fd29096cbde4', 'booked', '', 'orders-booked-wrong.csv', '9763fba5f8bf99db', 'f6cde2af00bfea8073b0e4c7ee1f4a52470fdf063246f9892f606ed0f0fbca5b', 'f432c4740630c8e5', '', false, true, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108887, 1780459200000000, 1780459200000000, 47, 2, NULL, '9447218bbbc05995', 'booked', '', 'invoices-booked-02.csv', 'ffb3593e863494b8', '0dde8b6a2782dcbdce642a712cc6456543baf6fc2d122725a35983fa90f97182', 'fa90988d00574a51', '', false, true, false, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108888, 1780459200000000, 1780459200000000, 105, 4, NULL, '9447218bbbc05995', 'sent', '', 'invoices-sent-02.csv', 'ffb3593e863494b8', '3970675f65a3fa5917538ef8717a6e2ccc781a6ae8a6dcd29add15d83caec212', 'd78e380f00b1aa0e', '', false, true, false, '{}', '[1, 0, 2]', '[0, 0, 0]', '{"value is no amount": 2}');
INSERT INTO public.files VALUES (83886088, 1780545600000000, 1780545600000000, 40, 2, NULL, '33b4fd29096cbde4', 'booked', '', 'orders-booked-03.csv', '9763fba5f8bf99db', '1f706d26ed94e66181b55c446a0de94045d501d2628341ff18cf0b5798b72fab', '4d702e0acc6f53b8', '', false, true, false, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994952, 1780632000000000, 1780632000000000, 42, 2, NULL, '33b4fd29096cbde4', 'booked', '', 'orders-booked-04.csv', '9763fba5f8bf99db', '30c78a665668fe9c8c3467c888044a19cbb7109e0adb99278d3238ef1b0080dc', '17acf7e201f8f691', '', false, true, false, '{"orders-booked-04.csv": "2146947:42:1780631940000000000:1798285800149757324"}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994953, 1780632000000000, 1780632000000000, 57, 2, NULL, '33b4fd29096cbde4', 'sent', '', 'orders-sent-04.csv', '68d22cc28ef4ac28', '75de66fb3ca6576005d40b16dc7d8998510bf594833f86fd714020e6fad459f5', '6ad9120e66ef82e9', '', false, true, false, '{"orders-sent-04.csv": "2146918:57:1780631940000000000:1798285800149757324"}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886098, 1780545600000000, 1780545600000000, 47, 2, NULL, '9447218bbbc05995', 'sent', '', 'invoices-sent-03.csv', 'ffb3593e863494b8', '871f6ad98a54418d86c7efe2a75079d935b7268a32f575ad351c20fea6378ccb', 'b8d7e399279d9c22', '', false, true, false, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886099, 1780545600000000, 1780545600000000, 47, 2, NULL, '9447218bbbc05995', 'booked', '', 'invoices-booked-03.csv', 'ffb3593e863494b8', '3491a2bc0f948729a2a23719c6912d44cf537f9a66e9b9f9070797bb1fb96485', '77976084cf1aa9ca', '', false, true, false, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886104, 1780545600000000, 1780545600000000, 51, NULL, 1780545540000000, '9447218bbbc05995', 'booked', '', 'invoices-booked-broken.csv', '', '50dc306f0842dcb0dd9233ba045158d3fa9dcbb933affbc1bf1d1dc620028a84', '', 'line 2 is not UTF-8 text. Set `encoding` to the file''s own, such as "cp1252" or "utf-16"', false, false, false, '{}', '[0, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994962, 1780632000000000, 1780632000000000, 47, 2, NULL, '9447218bbbc05995', 'booked', '', 'invoices-booked-04.csv', 'ffb3593e863494b8', '108a2ac70a07ceee7bbe2cc8d1236c3d81e0cfc721e56e03277ed3516e21bc15', '2a4a5292e1e8572b', '', false, true, false, '{"invoices-booked-04.csv": "2146980:47:1780631940000000000:1798285800149757324"}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994963, 1780632000000000, 1780632000000000, 47, 2, NULL, '9447218bbbc05995', 'sent', '', 'invoices-sent-04.csv', 'ffb3593e863494b8', 'd8e8f88c967f99a010d4073b7093881605ece66a1e0942b3afdd357d3e732924', 'a6a18ad9574b1f97', '', false, true, false, '{"invoices-sent-04.csv": "2146963:47:1780631940000000000:1798285800149757324"}', '[1, 0, 0]', '[0, 0, 0]', '{}');


--
-- Data for Name: finding_changes; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.finding_changes VALUES (1, '7190ee0ad910bc1d', 'closed', NULL, 1780372800000000);
INSERT INTO public.finding_changes VALUES (2, 'b7d27a15dac0321f', 'closed', NULL, 1780459200000000);
INSERT INTO public.finding_changes VALUES (3, '1bbae36909a973a7', 'healed', 5, 1780545600000000);
INSERT INTO public.finding_changes VALUES (4, 'f7b8d265c8476d28', 'healed', 5, 1780545600000000);


--
-- Data for Name: findings; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.findings VALUES ('5c0bbd3f2128032d', '9447218bbbc05995', 'missing', '12|3', '2026-06-01', '2026-06-01', '2026-06-01', 'open', NULL, '1.50', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780300800000000, 16777234, 2, 1780372800000000, 1, NULL, false);
INSERT INTO public.findings VALUES ('7190ee0ad910bc1d', '33b4fd29096cbde4', 'missing', 'CLOSED', '2026-06-01', '2026-06-01', '2026-06-01', 'closed', NULL, '20.00', NULL, NULL, NULL, NULL, NULL, NULL, 'operator', 'a test order', 1, 0, NULL, 1780304400000000, 16777225, 3, 1780372800000000, 1, 1780372800000000, true);
INSERT INTO public.findings VALUES ('82e12869df022252', '33b4fd29096cbde4', 'missing', 'LOST', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '40.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780390800000000, 67108873, 3, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('85ca9531458c81f1', '33b4fd29096cbde4', 'duplicate', 'DOUBLE', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '50.00', '100.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 2, NULL, 1780394400000000, 67108873, 4, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('b44e863e14cd6915', '33b4fd29096cbde4', 'no_key', 'sent178040160000000070.000000001', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '70.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780401600000000, 67108873, 6, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('3227937989659f8e', '9447218bbbc05995', 'unreadable', '12|5', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, NULL, NULL, NULL, NULL, 'sent', 'value "open?" is no amount', '5,2026-06-02 11:00,open?,12', NULL, NULL, 0, 0, 1, NULL, 67108888, 3, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('b7d27a15dac0321f', '9447218bbbc05995', 'unreadable', '12|6', '2026-06-02', '2026-06-02', '2026-06-02', 'closed', NULL, NULL, NULL, NULL, NULL, 'sent', 'value "closed?" is no amount', '6,2026-06-02 12:00,closed?,12', 'operator', 'no invoice', 0, 0, 1, NULL, 67108888, 4, 1780459200000000, 4, 1780459200000000, false);
INSERT INTO public.findings VALUES ('77e78c9d25951a6a', '33b4fd29096cbde4', 'missing', 'CONFIRMED', '2026-06-03', '2026-06-03', '2026-06-03', 'open', NULL, '2.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780473660000000, 83886089, 3, 1780545600000000, 5, NULL, false);
INSERT INTO public.findings VALUES ('f4645ee1bceb7a7d', '33b4fd29096cbde4', 'missing', 'UNPROVEN', '2026-06-03', '2026-06-03', '2026-06-03', 'open', NULL, '3.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780473720000000, 83886089, 4, 1780545600000000, 5, NULL, false);
INSERT INTO public.findings VALUES ('1bbae36909a973a7', '33b4fd29096cbde4', 'unexpected', 'WRONG', '2026-06-02', '2026-06-02', '2026-06-02', 'healed', NULL, NULL, '80.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, 1780405200000000, 67108878, 2, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('f7b8d265c8476d28', '33b4fd29096cbde4', 'missing', 'LATE', '2026-06-02', '2026-06-02', '2026-06-02', 'healed', NULL, '60.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780398000000000, 67108873, 5, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('283dd64163038ff1', '33b4fd29096cbde4', 'missing', 'RESENT', '2026-06-03', '2026-06-03', '2026-06-04', 'open', NULL, '1.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 0, NULL, 1780473600000000, 83886089, 2, 1780545600000000, 5, NULL, false);
INSERT INTO public.findings VALUES ('a3b146c1aa211917', '9447218bbbc05995', 'unreadable', NULL, '2026-06-04', '2026-06-04', '2026-06-04', 'open', NULL, NULL, NULL, NULL, NULL, 'booked', 'the file is gone, and was never read to its end: line 2 is not UTF-8 text. Set `encoding` to the file''s own, such as "cp1252" or "utf-16"', NULL, NULL, NULL, 0, 0, 1, NULL, 83886104, NULL, 1780632000000000, 9, NULL, false);


--
-- Data for Name: identity; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.identity VALUES ('7925c781962c4b3d82c924c50dd103c8');


--
-- Data for Name: interfaces; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.interfaces VALUES ('33b4fd29096cbde4', 'orders', 'shop->erp', '6878a4f3325788a5', '2026-06-02', 1780632000000000, 1780632000000000, 1780624800000000, 4611686018427387904, 1, 1780386900000000, 1780560000000000, 1780560060000000);
INSERT INTO public.interfaces VALUES ('9447218bbbc05995', 'invoices', 'erp->tax', '0b977bdfa9ae372e', '2026-06-02', 1780632000000000, 1780459200000000, 1780452000000000, 4611686018427387904, 0, 1780300800000000, 1780560000000000, 1780560060000000);


--
-- Data for Name: polls; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: portions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.portions VALUES (50331656, 16777234, 16777226, 1, 0, 0, 1780300800000000, 1780300800000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/sent/50331657.parquet', '2026-06-01', '2026-06-01');
INSERT INTO public.portions VALUES (67108865, 67108873, 67108864, 5, 0, 0, 1780387200000000, 1780401600000000, '33b4fd29096cbde4', '68d22cc28ef4ac28', 'current', '33b4fd29096cbde4/sent/67108867.parquet', '2026-06-02', '2026-06-02');
INSERT INTO public.portions VALUES (67108869, 67108872, 67108868, 3, 0, 0, 1780386900000000, 1780394460000000, '33b4fd29096cbde4', '9763fba5f8bf99db', 'current', '33b4fd29096cbde4/booked/67108871.parquet', '2026-06-02', '2026-06-02');
INSERT INTO public.portions VALUES (67108884, 67108887, 67108883, 1, 0, 0, 1780387260000000, 1780387260000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/booked/67108886.parquet', '2026-06-02', '2026-06-02');
INSERT INTO public.portions VALUES (67108880, 67108888, 67108879, 3, 2, 0, 1780387200000000, 1780394400000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/sent/67108882.parquet', '2026-06-02', '2026-06-02');
INSERT INTO public.portions VALUES (67108875, 67108878, 67108874, 1, 0, 0, 1780405200000000, 1780405200000000, '33b4fd29096cbde4', '9763fba5f8bf99db', 'withdrawn', '33b4fd29096cbde4/booked/67108877.parquet', '2026-06-02', '2026-06-02');
INSERT INTO public.portions VALUES (83886081, 83886089, 83886080, 3, 0, 0, 1780473600000000, 1780473720000000, '33b4fd29096cbde4', '68d22cc28ef4ac28', 'current', '33b4fd29096cbde4/sent/83886083.parquet', '2026-06-03', '2026-06-03');
INSERT INTO public.portions VALUES (83886085, 83886088, 83886084, 1, 0, 0, 1780470000000000, 1780470000000000, '33b4fd29096cbde4', '9763fba5f8bf99db', 'current', '33b4fd29096cbde4/booked/83886087.parquet', '2026-06-03', '2026-06-03');
INSERT INTO public.portions VALUES (83886091, 83886098, 83886090, 1, 0, 0, 1780473600000000, 1780473600000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/sent/83886093.parquet', '2026-06-03', '2026-06-03');
INSERT INTO public.portions VALUES (83886095, 83886099, 83886094, 1, 0, 0, 1780473660000000, 1780473660000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/booked/83886097.parquet', '2026-06-03', '2026-06-03');
INSERT INTO public.portions VALUES (150994945, 150994953, 150994944, 1, 0, 0, 1780560000000000, 1780560000000000, '33b4fd29096cbde4', '68d22cc28ef4ac28', 'current', '33b4fd29096cbde4/sent/150994947.parquet', '2026-06-04', '2026-06-04');
INSERT INTO public.portions VALUES (150994949, 150994952, 150994948, 1, 0, 0, 1780560060000000, 1780560060000000, '33b4fd29096cbde4', '9763fba5f8bf99db', 'current', '33b4fd29096cbde4/booked/150994951.parquet', '2026-06-04', '2026-06-04');
INSERT INTO public.portions VALUES (150994955, 150994963, 150994954, 1, 0, 0, 1780560000000000, 1780560000000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/sent/150994957.parquet', '2026-06-04', '2026-06-04');
INSERT INTO public.portions VALUES (150994959, 150994962, 150994958, 1, 0, 0, 1780560060000000, 1780560060000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/booked/150994961.parquet', '2026-06-04', '2026-06-04');


--
-- Data for Name: queue; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.queue VALUES ('5c0bbd3f2128032d', '9447218bbbc05995', '12|3', '2026-06-01', '1.50', NULL, 'ok', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'silent_loss', 1, NULL, 1780300800000000, 1780300800000000, 1780308000000000, false, false, false);
INSERT INTO public.queue VALUES ('82e12869df022252', '33b4fd29096cbde4', 'LOST', '2026-06-02', '40.00', NULL, 'ok', '200', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'silent_loss', 1, 200, 1780390800000000, 1780390800000000, 1780398000000000, false, false, false);
INSERT INTO public.queue VALUES ('283dd64163038ff1', '33b4fd29096cbde4', 'RESENT', '2026-06-03', '1.00', NULL, 'ok', '200', NULL, NULL, 'first body', NULL, NULL, NULL, NULL, NULL, 'silent_loss', 2, 200, 1780473600000000, 1780549200000000, 1780473600000000, true, false, false);
INSERT INTO public.queue VALUES ('77e78c9d25951a6a', '33b4fd29096cbde4', 'CONFIRMED', '2026-06-03', '2.00', NULL, 'failed', '504', NULL, NULL, 'second body', NULL, NULL, NULL, NULL, NULL, 'unknown', 1, 504, 1780473660000000, 1780473660000000, 1780473660000000, false, false, false);
INSERT INTO public.queue VALUES ('f4645ee1bceb7a7d', '33b4fd29096cbde4', 'UNPROVEN', '2026-06-03', '3.00', NULL, 'failed', '504', NULL, NULL, 'third body', NULL, NULL, NULL, NULL, NULL, 'unknown', 1, 504, 1780473720000000, 1780473720000000, 1780473720000000, false, false, false);


--
-- Data for Name: readings; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.readings VALUES (16777216, 16777224, 1, 1780372800000000, 42, '33b4fd29096cbde4', 'orders-booked-01.csv', '5b06b61b6fc66d909ace10280de9da6e9cd762524a7c1473d39d5ab5ca86a178', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (16777220, 16777225, 1, 1780372800000000, 89, '33b4fd29096cbde4', 'orders-sent-01.csv', '4c7a2a5723f8e9c6331c3ec85539fed339bb19c2b37b1cf3936334b3ee691e42', '68d22cc28ef4ac28', true);
INSERT INTO public.readings VALUES (16777226, 16777234, 1, 1780372800000000, 77, '9447218bbbc05995', 'invoices-sent-01.csv', '48682e60c86041766b924c348ffa8e3a837b0a23829ae19d7e49c0bfeb260bbc', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (16777230, 16777235, 1, 1780372800000000, 50, '9447218bbbc05995', 'invoices-booked-01.csv', '88a64cf35766d1661e206161fb491fd640d48fea3f79ca9a08844d842a4328e1', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (67108864, 67108873, 4, 1780459200000000, 179, '33b4fd29096cbde4', 'orders-sent-02.csv', 'f07193763f66b103017c4738dd56a79fa7dc75cc0063ff9bab0876774797f9c0', '68d22cc28ef4ac28', true);
INSERT INTO public.readings VALUES (67108868, 67108872, 4, 1780459200000000, 100, '33b4fd29096cbde4', 'orders-booked-02.csv', 'c5808aa994ee8b346df67c1dc1f3de919877060f2f8cb28ce595daf20fad50d5', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (67108874, 67108878, 4, 1780459200000000, 41, '33b4fd29096cbde4', 'orders-booked-wrong.csv', 'f6cde2af00bfea8073b0e4c7ee1f4a52470fdf063246f9892f606ed0f0fbca5b', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (67108883, 67108887, 4, 1780459200000000, 47, '9447218bbbc05995', 'invoices-booked-02.csv', '0dde8b6a2782dcbdce642a712cc6456543baf6fc2d122725a35983fa90f97182', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (67108879, 67108888, 4, 1780459200000000, 105, '9447218bbbc05995', 'invoices-sent-02.csv', '3970675f65a3fa5917538ef8717a6e2ccc781a6ae8a6dcd29add15d83caec212', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (83886080, 83886089, 5, 1780545600000000, 154, '33b4fd29096cbde4', 'orders-sent-03.csv', '91f7068fb6b9174714b2c13456e08c06a0dd1d7d7719e62d0ae85d785aaa3226', '68d22cc28ef4ac28', true);
INSERT INTO public.readings VALUES (83886084, 83886088, 5, 1780545600000000, 40, '33b4fd29096cbde4', 'orders-booked-03.csv', '1f706d26ed94e66181b55c446a0de94045d501d2628341ff18cf0b5798b72fab', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (83886090, 83886098, 5, 1780545600000000, 47, '9447218bbbc05995', 'invoices-sent-03.csv', '871f6ad98a54418d86c7efe2a75079d935b7268a32f575ad351c20fea6378ccb', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (83886094, 83886099, 5, 1780545600000000, 47, '9447218bbbc05995', 'invoices-booked-03.csv', '3491a2bc0f948729a2a23719c6912d44cf537f9a66e9b9f9070797bb1fb96485', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (150994944, 150994953, 9, 1780632000000000, 57, '33b4fd29096cbde4', 'orders-sent-04.csv', '75de66fb3ca6576005d40b16dc7d8998510bf594833f86fd714020e6fad459f5', '68d22cc28ef4ac28', true);
INSERT INTO public.readings VALUES (150994948, 150994952, 9, 1780632000000000, 42, '33b4fd29096cbde4', 'orders-booked-04.csv', '30c78a665668fe9c8c3467c888044a19cbb7109e0adb99278d3238ef1b0080dc', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (150994954, 150994963, 9, 1780632000000000, 47, '9447218bbbc05995', 'invoices-sent-04.csv', 'd8e8f88c967f99a010d4073b7093881605ece66a1e0942b3afdd357d3e732924', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (150994958, 150994962, 9, 1780632000000000, 47, '9447218bbbc05995', 'invoices-booked-04.csv', '108a2ac70a07ceee7bbe2cc8d1236c3d81e0cfc721e56e03277ed3516e21bc15', 'ffb3593e863494b8', true);


--
-- Data for Name: recon_version; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.recon_version VALUES ('0001');


--
-- Data for Name: resends; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.resends VALUES (1, '33b4fd29096cbde4', 'RESENT', NULL, NULL, NULL, 6, 1780549200000000, 200);


--
-- Data for Name: restatements; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.restatements VALUES (1, '33b4fd29096cbde4', '2026-06-02', 5, 1780545600000000, '{"sent": 5, "booked": 4, "difference": 1, "attempts": 5, "sent_value": "250.25", "booked_value": "210.25", "value_difference": "40.00", "currency": null, "missing": 2, "duplicate": 1, "unexpected": 1, "reversed": 0, "value_mismatch": 0, "key_conflict": 0, "no_key": 1, "pending": 0}', '{"sent": 5, "booked": 4, "attempts": 5, "difference": 1, "sent_value": "250.25", "booked_value": "190.25", "value_difference": "60.00", "currency": null, "missing": 1, "duplicate": 1, "unexpected": 0, "reversed": 0, "value_mismatch": 0, "key_conflict": 0, "no_key": 1, "pending": 0}');
INSERT INTO public.restatements VALUES (2, '33b4fd29096cbde4', '2026-06-03', 8, 1780549200000000, '{"sent": 3, "booked": 0, "difference": 3, "attempts": 3, "sent_value": "6.00", "booked_value": "0.00", "value_difference": "6.00", "currency": null, "missing": 3, "duplicate": 0, "unexpected": 0, "reversed": 0, "value_mismatch": 0, "key_conflict": 0, "no_key": 0, "pending": 0}', '{"sent": 3, "booked": 0, "attempts": 4, "difference": 3, "sent_value": "6.00", "booked_value": "0.00", "value_difference": "6.00", "currency": null, "missing": 3, "duplicate": 0, "unexpected": 0, "reversed": 0, "value_mismatch": 0, "key_conflict": 0, "no_key": 0, "pending": 0}');


--
-- Data for Name: runs; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.runs VALUES (4, 'run', 'finished', NULL, NULL, NULL, 'operator', 'example', '9b178617028b9fabfe3e8a7eea20d073305171b3abf1ad69f76d641caff7e94d', 'orders shop->erp: 3 days, 7 sent, 5 booked
  2026-06-02 difference: 2 missing (LATE, LOST), 1 duplicate (DOUBLE), 1 unexpected (WRONG), 1 no_key (orders-sent-02.csv:6)
  alert oldest_open: The oldest message in the queue was first sent at 2026-06-02T11:00:00+02:00
  alert clock_skew: The receiver''s clock is about 5m behind the sender''s (300 s; bookings before their message: 1)
invoices erp->tax: 3 days, 3 sent, 2 booked
  sent: 2 of 3 lines unreadable in invoices-sent*
    2 × value is no amount
  incomplete: 2026-06-02
  2026-06-01 difference: 1 missing (12|3)
  2026-06-02 incomplete: 2 unreadable (invoices-sent-02.csv:3, invoices-sent-02.csv:4)
  alert oldest_open: The oldest message in the queue was first sent at 2026-06-01T10:00:00+02:00
Not everything could be checked.
Report: /tmp/recon-bb0srdue/postgresql/out/index.html
', 'runs/000004.html', 1780459200000000, 1780459200000000, 1780459200000000, 3, 18843, true);
INSERT INTO public.runs VALUES (8, 'run', 'finished', NULL, NULL, 'orders', 'operator', 'example', '9b178617028b9fabfe3e8a7eea20d073305171b3abf1ad69f76d641caff7e94d', 'orders shop->erp: 4 days, 10 sent, 5 booked
  2026-06-02 difference: 1 missing (LOST), 1 duplicate (DOUBLE), 1 no_key (orders-sent-02.csv:6)
  2026-06-03 difference: 3 missing (CONFIRMED, RESENT, …)
  alert oldest_open: The oldest message in the queue was first sent at 2026-06-02T11:00:00+02:00
Action needed.
Report: /tmp/recon-bb0srdue/postgresql/out/index.html
', 'runs/000008.html', 1780549200000000, 1780549200000000, 1780549200000000, 1, 19074, true);
INSERT INTO public.runs VALUES (7, 'run', 'finished', NULL, NULL, 'orders', 'operator', 'example', '9b178617028b9fabfe3e8a7eea20d073305171b3abf1ad69f76d641caff7e94d', 'orders shop->erp: 4 days, 10 sent, 5 booked
  2026-06-02 difference: 1 missing (LOST), 1 duplicate (DOUBLE), 1 no_key (orders-sent-02.csv:6)
  2026-06-03 difference: 3 missing (CONFIRMED, RESENT, …)
  alert oldest_open: The oldest message in the queue was first sent at 2026-06-02T11:00:00+02:00
Action needed.
Report: /tmp/recon-bb0srdue/postgresql/out/index.html
', 'runs/000007.html', 1780549200000000, 1780549200000000, 1780549200000000, 1, 19074, true);
INSERT INTO public.runs VALUES (1, 'run', 'finished', NULL, NULL, NULL, 'operator', 'example', '9b178617028b9fabfe3e8a7eea20d073305171b3abf1ad69f76d641caff7e94d', 'orders shop->erp: 2 days, 2 sent, 1 booked
  2026-06-01 difference: 1 missing (CLOSED)
  alert oldest_open: The oldest message in the queue was first sent at 2026-06-01T11:00:00+02:00
invoices erp->tax: 2 days, 2 sent, 1 booked
  2026-06-01 difference: 1 missing (12|3)
  alert oldest_open: The oldest message in the queue was first sent at 2026-06-01T10:00:00+02:00
Action needed.
Report: /tmp/recon-bb0srdue/postgresql/out/index.html
', 'runs/000001.html', 1780372800000000, 1780372800000000, 1780372800000000, 1, 18588, true);
INSERT INTO public.runs VALUES (5, 'run', 'finished', NULL, NULL, NULL, 'operator', 'example', '9b178617028b9fabfe3e8a7eea20d073305171b3abf1ad69f76d641caff7e94d', 'orders shop->erp: 4 days, 10 sent, 5 booked
  2026-06-02 difference: 1 missing (LOST), 1 duplicate (DOUBLE), 1 no_key (orders-sent-02.csv:6)
  2026-06-03 difference: 3 missing (CONFIRMED, RESENT, …)
  alert oldest_open: The oldest message in the queue was first sent at 2026-06-02T11:00:00+02:00
invoices erp->tax: 4 days, 4 sent, 3 booked
  booked FAILED: invoices-booked-broken.csv: line 2 is not UTF-8 text. Set `encoding` to the file''s own, such as "cp1252" or "utf-16"
  incomplete: 3 days from 2026-06-02 to 2026-06-04
  2026-06-01 difference: 1 missing (12|3)
  2026-06-02 incomplete: 1 unreadable (invoices-sent-02.csv:3)
  alert oldest_open: The oldest message in the queue was first sent at 2026-06-01T10:00:00+02:00
Not everything could be checked.
Report: /tmp/recon-bb0srdue/postgresql/out/index.html
', 'runs/000005.html', 1780545600000000, 1780545600000000, 1780545600000000, 3, 18961, true);
INSERT INTO public.runs VALUES (2, 'notify', 'finished', NULL, NULL, NULL, 'operator', 'example', '9b178617028b9fabfe3e8a7eea20d073305171b3abf1ad69f76d641caff7e94d', 'sent to chat: recon: Action needed: 4 new alerts
sent to json: recon: Action needed: 4 new alerts
', NULL, 1780372800000000, 1780372800000000, 1780372800000000, 0, 18711, false);
INSERT INTO public.runs VALUES (3, 'prune', 'finished', NULL, NULL, NULL, 'operator', 'example', '9b178617028b9fabfe3e8a7eea20d073305171b3abf1ad69f76d641caff7e94d', 'orders shop->erp: removed 3 events before 2026-06-02.
invoices erp->tax: removed 2 events before 2026-06-02.
Removed 0 reports.
', NULL, 1780372800000000, 1780372800000000, 1780372800000000, 0, 18789, false);
INSERT INTO public.runs VALUES (6, 'resend', 'finished', NULL, NULL, NULL, 'operator', 'example', '9b178617028b9fabfe3e8a7eea20d073305171b3abf1ad69f76d641caff7e94d', 'orders shop->erp: resent RESENT (attempt 2): 200
', NULL, 1780549200000000, 1780549200000000, 1780549200000000, 0, 19074, false);
INSERT INTO public.runs VALUES (9, 'run', 'finished', NULL, NULL, NULL, 'operator', 'example', '9b178617028b9fabfe3e8a7eea20d073305171b3abf1ad69f76d641caff7e94d', 'orders shop->erp: 5 days, 11 sent, 6 booked
  2026-06-02 difference: 1 missing (LOST), 1 duplicate (DOUBLE), 1 no_key (orders-sent-02.csv:6)
  2026-06-03 difference: 3 missing (CONFIRMED, RESENT, …)
  alert oldest_open: The oldest message in the queue was first sent at 2026-06-02T11:00:00+02:00
invoices erp->tax: 5 days, 5 sent, 4 booked
  booked FAILED: invoices-booked-broken.csv is gone, and was never read to its end (line 2 is not UTF-8 text. Set `encoding` to the file''s own, such as "cp1252" or "utf-16"). Put it back, or give it up: recon close a3b146c1aa211917 --reason ...
  incomplete: 4 days from 2026-06-02 to 2026-06-05
  2026-06-01 difference: 1 missing (12|3)
  2026-06-02 incomplete: 1 unreadable (invoices-sent-02.csv:3)
  2026-06-04 incomplete: 1 unreadable (invoices-booked-broken.csv)
  alert oldest_open: The oldest message in the queue was first sent at 2026-06-01T10:00:00+02:00
Not everything could be checked.
Report: /tmp/recon-bb0srdue/postgresql/out/index.html
', 'runs/000009.html', 1780632000000000, 1780632000000000, 1780632000000000, 3, 19173, true);
INSERT INTO public.runs VALUES (10, 'notify', 'finished', NULL, NULL, NULL, 'operator', 'example', '9b178617028b9fabfe3e8a7eea20d073305171b3abf1ad69f76d641caff7e94d', 'sent to chat: recon: OVERDUE: 6 overdue alerts, 5 new alerts, 2 resolved alerts
sent to json: recon: OVERDUE: 6 overdue alerts, 5 new alerts, 2 resolved alerts
', NULL, 1780632000000000, 1780632000000000, 1780632000000000, 0, 19277, false);
INSERT INTO public.runs VALUES (11, 'notify', 'finished', NULL, NULL, NULL, 'operator', 'example', '9b178617028b9fabfe3e8a7eea20d073305171b3abf1ad69f76d641caff7e94d', 'Nothing is due.
', NULL, 1780653600000000, 1780653600000000, 1780653600000000, 0, 19322, false);


--
-- Data for Name: segments; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.segments VALUES ('9447218bbbc05995/sent/50331657.parquet', '9447218bbbc05995', '664a5a7db9e0f39cb84fc5ae70f395bb638f0a8d3d222c8e104fbc73e3576a33', 5068, 1798285782260740218, '[50331656]');
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/booked/67108871.parquet', '33b4fd29096cbde4', 'fea3e5a610117ee852c92e50beed85c915c71139b665e9702e6da4aef691ff9b', 5185, 1798285784508740232, '[67108869]');
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/sent/67108867.parquet', '33b4fd29096cbde4', 'bb6e245a46c8d1d1f6ef5f8ccab10f702ffb61f2705677d895e3e5cf11f6172f', 5177, 1798285784508740232, '[67108865]');
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/booked/67108877.parquet', '33b4fd29096cbde4', '5c75f711285bd0920c58fa83d568cf414d0a3722e1bab1995c42b11035b28f5f', 5095, 1798285784532740232, '[67108875]');
INSERT INTO public.segments VALUES ('9447218bbbc05995/booked/67108886.parquet', '9447218bbbc05995', '556c3f3262daeb1c9cb2cd8868f2b077636adb858f78d0d21e5dd743b4644bac', 5090, 1798285785457765653, '[67108884]');
INSERT INTO public.segments VALUES ('9447218bbbc05995/sent/67108882.parquet', '9447218bbbc05995', '2f82aed5efb426bc77890e9a574193e3adb5ae5ff382bf651cdeb159f93c2411', 5260, 1798285785457765653, '[67108880]');
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/booked/83886087.parquet', '33b4fd29096cbde4', 'df75b35dad7c7c8bd280e3c7e2b3a4c28cbd4cb36c90ca7c00e98a75b0729c90', 5090, 1798285791184740271, '[83886085]');
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/sent/83886083.parquet', '33b4fd29096cbde4', '440ff337d3dc1bd1792c8085ef320fe0f542878046b62018457181c84f9b3760', 5239, 1798285791184740271, '[83886081]');
INSERT INTO public.segments VALUES ('9447218bbbc05995/sent/83886093.parquet', '9447218bbbc05995', '535b3a0b0acabb3ae3cea04fd942db6b672088b41140db55c18898bb02bc39aa', 5068, 1798285791908740276, '[83886091]');
INSERT INTO public.segments VALUES ('9447218bbbc05995/booked/83886097.parquet', '9447218bbbc05995', 'ce3b7f3da91c1d61fa751dd4b746a9d84c1d1a09b5cca0de7f026e0c35410477', 5090, 1798285791908740276, '[83886095]');
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/booked/150994951.parquet', '33b4fd29096cbde4', '37ff35e66ca1c677029f98c13add8a0df81ac427575e9b7b28273e1ef26a43bb', 5105, 1798285801696740334, '[150994949]');
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/sent/150994947.parquet', '33b4fd29096cbde4', '58bfd1ebac3c420f60bcb112099c45c5b3ca79609aad62d32fa4a899a9823fce', 5100, 1798285801696740334, '[150994945]');
INSERT INTO public.segments VALUES ('9447218bbbc05995/booked/150994961.parquet', '9447218bbbc05995', '030d9e2485b5a07592232a7e3e8497fefbed68a19ebbc477f61dcbf49ed4491a', 5090, 1798285802232740337, '[150994959]');
INSERT INTO public.segments VALUES ('9447218bbbc05995/sent/150994957.parquet', '9447218bbbc05995', '6a5d6b67df5cd6cf801e4ea83e5032cbdec2b9f539abfe37c2199c0f05e240c4', 5068, 1798285802232740337, '[150994955]');


--
-- Data for Name: sources; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.sources VALUES ('33b4fd29096cbde4', 'sent', '', 'succeeded', 'orders-sent*', 1, 0, 0, 1780387200000000, 1780560000000000, 1780632000000000, 1, '["orders-sent-04.csv"]', '[]', '{}', '[]');
INSERT INTO public.sources VALUES ('33b4fd29096cbde4', 'booked', '', 'succeeded', 'orders-booked*', 1, 0, 0, 1780386900000000, 1780560060000000, 1780632000000000, 1, '["orders-booked-04.csv"]', '[]', '{}', '[]');
INSERT INTO public.sources VALUES ('9447218bbbc05995', 'sent', '', 'succeeded', 'invoices-sent*', 1, 0, 0, 1780300800000000, 1780560000000000, 1780632000000000, 1, '["invoices-sent-04.csv"]', '[]', '{}', '[]');
INSERT INTO public.sources VALUES ('9447218bbbc05995', 'booked', '', 'failed', 'invoices-booked*', 1, 0, 0, 1780387260000000, 1780560060000000, 1780459200000000, 1, '["invoices-booked-04.csv"]', '["invoices-booked-broken.csv is gone, and was never read to its end (line 2 is not UTF-8 text. Set `encoding` to the file''s own, such as \"cp1252\" or \"utf-16\"). Put it back, or give it up: recon close a3b146c1aa211917 --reason ..."]', '{}', '[]');


--
-- Name: decisions_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.decisions_id_seq', 7, true);


--
-- Name: finding_changes_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.finding_changes_id_seq', 4, true);


--
-- Name: polls_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.polls_id_seq', 1, false);


--
-- Name: resends_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.resends_id_seq', 1, true);


--
-- Name: restatements_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.restatements_id_seq', 2, true);


--
-- Name: runs_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.runs_id_seq', 11, true);


--
-- Name: alerts alerts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (id);


--
-- Name: channels channels_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.channels
    ADD CONSTRAINT channels_pkey PRIMARY KEY (id);


--
-- Name: days days_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.days
    ADD CONSTRAINT days_pkey PRIMARY KEY (interface_id, day);


--
-- Name: decisions decisions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_pkey PRIMARY KEY (id);


--
-- Name: deliveries deliveries_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (channel_id, subject, step);


--
-- Name: files files_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);


--
-- Name: finding_changes finding_changes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.finding_changes
    ADD CONSTRAINT finding_changes_pkey PRIMARY KEY (id);


--
-- Name: findings findings_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_pkey PRIMARY KEY (id);


--
-- Name: identity identity_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.identity
    ADD CONSTRAINT identity_pkey PRIMARY KEY (id);


--
-- Name: interfaces interfaces_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.interfaces
    ADD CONSTRAINT interfaces_pkey PRIMARY KEY (id);


--
-- Name: polls polls_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.polls
    ADD CONSTRAINT polls_pkey PRIMARY KEY (id);


--
-- Name: portions portions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.portions
    ADD CONSTRAINT portions_pkey PRIMARY KEY (id);


--
-- Name: queue queue_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (id);


--
-- Name: readings readings_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.readings
    ADD CONSTRAINT readings_pkey PRIMARY KEY (id);


--
-- Name: recon_version recon_version_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.recon_version
    ADD CONSTRAINT recon_version_pkey PRIMARY KEY (version_num);


--
-- Name: resends resends_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.resends
    ADD CONSTRAINT resends_pkey PRIMARY KEY (id);


--
-- Name: restatements restatements_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.restatements
    ADD CONSTRAINT restatements_pkey PRIMARY KEY (id);


--
-- Name: runs runs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);


--
-- Name: segments segments_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.segments
    ADD CONSTRAINT segments_pkey PRIMARY KEY (id);


--
-- Name: sources sources_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (interface_id, side, name);


--
-- Name: decisions_lookup; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX decisions_lookup ON public.decisions USING btree (subject);


--
-- Name: files_lookup; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX files_lookup ON public.files USING btree (interface_id);


--
-- Name: finding_changes_lookup; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX finding_changes_lookup ON public.finding_changes USING btree (finding_id);


--
-- Name: findings_lookup; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX findings_lookup ON public.findings USING btree (interface_id, state, kind, day);


--
-- Name: portions_lookup; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX portions_lookup ON public.portions USING btree (interface_id);


--
-- Name: queue_lookup; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX queue_lookup ON public.queue USING btree (interface_id, day);


--
-- PostgreSQL database dump complete
--


