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
    field_mismatch bigint,
    outdated bigint,
    stuck bigint,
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
    first_instant bigint,
    last_instant bigint,
    written bigint,
    tail_size bigint,
    interface_id text,
    side text,
    source text,
    first_source text,
    name text,
    description text,
    sha256 text,
    tail_sha256 text,
    first_record text,
    failure text,
    state text,
    is_query boolean,
    whole boolean,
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
    differences text,
    twin text,
    origin text,
    assignee text,
    comments json,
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
-- Name: flow_days; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.flow_days (
    flow_id text NOT NULL,
    day text NOT NULL,
    first_day text,
    last_day text,
    loose boolean,
    undecided boolean,
    sent json,
    booked json
);


--
-- Name: gaps; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.gaps (
    id text NOT NULL,
    interface_id text,
    cause text,
    side text,
    source text,
    first_day text,
    last_day text,
    reason text,
    sha256 text,
    needed_start text,
    file_id bigint,
    lines bigint,
    size bigint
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
    unhashed_before text,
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
    retry_after text,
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
    correlated_rows bigint,
    first_instant bigint,
    last_instant bigint,
    interface_id text,
    description text,
    standing text,
    segment text,
    first_day text,
    last_day text,
    per_day json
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
    state_key text,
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
    reused boolean,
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
    portions json,
    lost boolean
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
    notes json,
    writings json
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

INSERT INTO public.alerts VALUES ('bcb1531de9f8a803', '33b4fd29096cbde4', 'daily_difference', '2026-06-01', 'resolved', '2026-06-01: 2 sent, 1 booked, 1 open finding', 'owner@example.com', 'deputy@example.com', NULL, 1780372800000000, 1780387200000000, 1780372800000000, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-01", "count": 1, "sent": 2, "booked": 1}}');
INSERT INTO public.alerts VALUES ('4d579734e64b3c3d', '33b4fd29096cbde4', 'oldest_open', '', 'resolved', 'A record that was first sent at 2026-06-01T11:00:00+02:00 is still not booked', 'owner@example.com', 'deputy@example.com', NULL, 1780372800000000, 1780387200000000, 1780372800000000, NULL, '{"text": "A record that was first sent at {at} is still not booked", "values": {"at": 1780304400000000}}');
INSERT INTO public.alerts VALUES ('29ad5fed2ef4541e', '3874c96690ec3ee9', 'daily_difference', '2026-06-02', 'open', '2026-06-02: 2 sent, 1 booked, 1 open finding', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-02", "count": 1, "sent": 2, "booked": 1}}');
INSERT INTO public.alerts VALUES ('6e08cd92f09a84ae', '3874c96690ec3ee9', 'oldest_open', '', 'open', 'A record that was first sent at 2026-06-02T10:00:00+02:00 is still not booked', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "A record that was first sent at {at} is still not booked", "values": {"at": 1780387200000000}}');
INSERT INTO public.alerts VALUES ('1f90c35b11885137', '1844aeeeb8b184cf', 'daily_difference', '2026-06-02', 'open', '2026-06-02: 5 sent, 4 booked, 3 open findings', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-02", "count": 3, "sent": 5, "booked": 4}}');
INSERT INTO public.alerts VALUES ('cae7a756472be87c', '1844aeeeb8b184cf', 'oldest_open', '', 'open', 'A record that was first sent at 2026-06-02T09:02:00+02:00 is still not booked', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "A record that was first sent at {at} is still not booked", "values": {"at": 1780383720000000}}');
INSERT INTO public.alerts VALUES ('1a06cefe4b0fff76', '9447218bbbc05995', 'source_failed', 'lines', 'open', '1 line is unreadable', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "{count} line is unreadable|{count} lines are unreadable", "values": {"count": 1}}');
INSERT INTO public.alerts VALUES ('64a5048724bf6453', '9447218bbbc05995', 'daily_difference', '2026-06-01', 'open', '2026-06-01: 2 sent, 1 booked, 1 open finding', 'owner@example.com', 'deputy@example.com', NULL, 1780372800000000, 1780387200000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-01", "count": 1, "sent": 2, "booked": 1}}');
INSERT INTO public.alerts VALUES ('a286a02ea9124039', '9447218bbbc05995', 'oldest_open', '', 'open', 'A record that was first sent at 2026-06-01T10:00:00+02:00 is still not booked', 'owner@example.com', 'deputy@example.com', NULL, 1780372800000000, 1780387200000000, NULL, NULL, '{"text": "A record that was first sent at {at} is still not booked", "values": {"at": 1780300800000000}}');
INSERT INTO public.alerts VALUES ('92af05f7550149ac', '33b4fd29096cbde4', 'daily_difference', '2026-06-02', 'open', '2026-06-02: 5 sent, 4 booked, 3 open findings', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-02", "count": 3, "sent": 5, "booked": 4}}');
INSERT INTO public.alerts VALUES ('37e70f2620c4a085', '33b4fd29096cbde4', 'daily_difference', '2026-06-03', 'open', '2026-06-03: 3 sent, 0 booked, 3 open findings', 'owner@example.com', 'deputy@example.com', NULL, 1780545600000000, 1780560000000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-03", "count": 3, "sent": 3, "booked": 0}}');
INSERT INTO public.alerts VALUES ('e8877b779b12e9f8', '33b4fd29096cbde4', 'clock_skew', '', 'resolved', 'The receiver''s clock is about 5m behind the sender''s (300 s; records booked before they were sent: 1)', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, 1780545600000000, NULL, '{"text": "The receiver''s clock is about {span} behind the sender''s ({seconds} s; records booked before they were sent: {count})", "values": {"count": 1, "span": 300000000, "seconds": 300}}');
INSERT INTO public.alerts VALUES ('ec00fee89712edf9', '7f4cafd67a3b5fe9', 'oldest_open', '', 'resolved', 'A record that was first sent at 2026-06-02T10:00:00+02:00 is still not booked', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, 1780545600000000, NULL, '{"text": "A record that was first sent at {at} is still not booked", "values": {"at": 1780387200000000}}');
INSERT INTO public.alerts VALUES ('1e8448cc2145cfaa', '7f4cafd67a3b5fe9', 'daily_difference', '2026-06-02', 'open', '2026-06-02: 5 sent, 5 booked, 2 open findings', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-02", "count": 2, "sent": 5, "booked": 5}}');
INSERT INTO public.alerts VALUES ('fe92bc6394f1464c', '33b4fd29096cbde4', 'oldest_open', '', 'open', 'A record that was first sent at 2026-06-02T11:00:00+02:00 is still not booked', 'owner@example.com', 'deputy@example.com', 'operator', 1780459200000000, 1780473600000000, NULL, 1780632000000000, '{"text": "A record that was first sent at {at} is still not booked", "values": {"at": 1780390800000000}}');
INSERT INTO public.alerts VALUES ('40ca414c586fee6f', '9447218bbbc05995', 'source_failed', '', 'open', 'A source failed, so nothing was checked: booked', 'owner@example.com', 'deputy@example.com', NULL, 1780545600000000, 1780560000000000, NULL, NULL, '{"text": "A source failed, so nothing was checked: {sources}", "values": {"sources": "booked"}}');
INSERT INTO public.alerts VALUES ('e899fdbbd5efb0da', '7d3312e80ca81eb6', 'daily_difference', '2026-06-02', 'open', '2026-06-02: 4 sent, 2 booked, 2 open findings', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-02", "count": 2, "sent": 4, "booked": 2}}');
INSERT INTO public.alerts VALUES ('11d6d6a5e92c68b6', '7d3312e80ca81eb6', 'daily_difference', '2026-06-03', 'resolved', '2026-06-03: 1 sent, 1 booked, 1 open finding', 'owner@example.com', 'deputy@example.com', NULL, 1780545600000000, 1780560000000000, 1780545600000000, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-03", "count": 1, "sent": 1, "booked": 1}}');
INSERT INTO public.alerts VALUES ('e59b9119b7f833c6', '23f953efc22067b3', 'daily_difference', '2026-06-02', 'open', '2026-06-02: 4 sent, 2 booked, 2 open findings', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-02", "count": 2, "sent": 4, "booked": 2}}');
INSERT INTO public.alerts VALUES ('c815fa648121f97a', '23f953efc22067b3', 'daily_difference', '2026-06-03', 'resolved', '2026-06-03: 1 sent, 1 booked, 1 open finding', 'owner@example.com', 'deputy@example.com', NULL, 1780545600000000, 1780560000000000, 1780545600000000, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-03", "count": 1, "sent": 1, "booked": 1}}');
INSERT INTO public.alerts VALUES ('a1a29080057a18a1', '62207a9f816c2745', 'daily_difference', '2026-06-02', 'open', '2026-06-02: 4 sent, 2 booked, 2 open findings', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-02", "count": 2, "sent": 4, "booked": 2}}');
INSERT INTO public.alerts VALUES ('7bff2ef691163310', '62207a9f816c2745', 'daily_difference', '2026-06-03', 'resolved', '2026-06-03: 1 sent, 1 booked, 1 open finding', 'owner@example.com', 'deputy@example.com', NULL, 1780545600000000, 1780560000000000, 1780545600000000, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-03", "count": 1, "sent": 1, "booked": 1}}');
INSERT INTO public.alerts VALUES ('8dbc95d799f68b39', 'ffb230d09a5ba22d', 'daily_difference', '2026-06-02', 'open', '2026-06-02: 4 sent, 2 booked, 2 open findings', 'owner@example.com', 'deputy@example.com', NULL, 1780459200000000, 1780473600000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-02", "count": 2, "sent": 4, "booked": 2}}');
INSERT INTO public.alerts VALUES ('5b1550c90a008c6e', 'ffb230d09a5ba22d', 'daily_difference', '2026-06-03', 'resolved', '2026-06-03: 1 sent, 1 booked, 1 open finding', 'owner@example.com', 'deputy@example.com', NULL, 1780545600000000, 1780560000000000, 1780545600000000, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-03", "count": 1, "sent": 1, "booked": 1}}');
INSERT INTO public.alerts VALUES ('501fec64606e1247', '1844aeeeb8b184cf', 'daily_difference', '2026-06-04', 'open', '2026-06-04: 1 sent, 0 booked, 1 open finding', 'owner@example.com', 'deputy@example.com', NULL, 1780632000000000, 1780646400000000, NULL, NULL, '{"text": "{day}: {sent} sent, {booked} booked, {count} open finding|{day}: {sent} sent, {booked} booked, {count} open findings", "values": {"day": "2026-06-04", "count": 1, "sent": 1, "booked": 0}}');
INSERT INTO public.alerts VALUES ('8e10131ea26c8d85', '9d00ba05f5a446ba', 'source_failed', 'gaps', 'open', 'The logs have a gap on 2026-06-04', 'owner@example.com', 'deputy@example.com', NULL, 1780632000000000, 1780646400000000, NULL, NULL, '{"text": "The logs have a gap on {day}|The logs have {count} gaps, the last on {day}", "values": {"count": 1, "day": "2026-06-04"}}');


--
-- Data for Name: channels; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.channels VALUES ('31e06f7d89feb99a', 1780286400000000);
INSERT INTO public.channels VALUES ('c53dba697aee7d4a', 1780286400000000);


--
-- Data for Name: days; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.days VALUES ('33b4fd29096cbde4', '2026-06-01', 'explained', NULL, '30.00', '10.00', '20.00', 2, 1, 1, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780300860000000, 1780300860000000, 1780304400000000, 1780300860000000, 1780304400000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "10.00", "booked_value": "10.00", "last_booked": 1780300860000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "missing", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": "20.00", "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780304400000000, "sent": 1, "booked": 0, "missing": 1, "first_missing": 1780304400000000, "last_missing": 1780304400000000, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "10.00", "booked_value": "10.00", "last_booked": 1780300860000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "missing", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": "20.00", "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780304400000000, "sent": 1, "booked": 0, "missing": 1, "first_missing": 1780304400000000, "last_missing": 1780304400000000, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}');
INSERT INTO public.days VALUES ('0bbe9f69cb4e609e', '2026-06-05', 'idle', NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780394460000000, NULL, NULL, NULL, NULL, false, false, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('9d00ba05f5a446ba', '2026-06-05', 'idle', NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780513200000000, NULL, NULL, NULL, NULL, false, false, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('23f953efc22067b3', '2026-06-04', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780437600000000, NULL, NULL, NULL, NULL, false, true, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('23f953efc22067b3', '2026-06-05', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780437600000000, NULL, NULL, NULL, NULL, false, false, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('62207a9f816c2745', '2026-06-04', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780437600000000, NULL, NULL, NULL, NULL, false, true, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('62207a9f816c2745', '2026-06-05', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780437600000000, NULL, NULL, NULL, NULL, false, false, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('7d3312e80ca81eb6', '2026-06-04', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780437600000000, NULL, NULL, NULL, NULL, false, true, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('7d3312e80ca81eb6', '2026-06-05', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780437600000000, NULL, NULL, NULL, NULL, false, false, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('ffb230d09a5ba22d', '2026-06-05', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780437600000000, NULL, NULL, NULL, NULL, false, false, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('1844aeeeb8b184cf', '2026-06-01', 'ok', NULL, '1.00', '1.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780300860000000, 1780300860000000, 1780300800000000, 1780300860000000, 1780300800000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780300860000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780300860000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}');
INSERT INTO public.days VALUES ('7f4cafd67a3b5fe9', '2026-06-01', 'ok', NULL, '1.00', '1.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780300860000000, 1780300860000000, 1780300800000000, 1780300860000000, 1780300800000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780300860000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780300860000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}');
INSERT INTO public.days VALUES ('7f4cafd67a3b5fe9', '2026-06-02', 'difference', NULL, '50.00', '39.00', '11.00', 5, 5, 0, 5, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 1780394400000000, 1780394400000000, 1780387200000000, 1780394400000000, 1780387200000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 3, "sent": 3, "attempts": 3, "booked": 3, "sent_value": "30.00", "booked_value": "30.00", "last_booked": 1780394400000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "value_mismatch", "held": false, "keys": 2, "sent": 2, "attempts": 2, "booked": 2, "sent_value": "20.00", "booked_value": "9.00", "last_booked": 1780390800000000}], "hours": [{"hour": 1780387200000000, "sent": 5, "booked": 5, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 5, "limited": 0}], "delays": [{"median": 3600, "p95": 7200, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('0bbe9f69cb4e609e', '2026-06-01', 'ok', NULL, NULL, NULL, NULL, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780308060000000, 1780308060000000, 1780308000000000, 1780308060000000, 1780308000000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": null, "booked_value": null, "last_booked": 1780308060000000}], "hours": [{"hour": 1780308000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": null, "booked_value": null, "last_booked": 1780308060000000}], "hours": [{"hour": 1780308000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}');
INSERT INTO public.days VALUES ('0bbe9f69cb4e609e', '2026-06-02', 'ok', NULL, NULL, NULL, NULL, 3, 3, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780394460000000, 1780394460000000, 1780394400000000, 1780394460000000, 1780394400000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 3, "sent": 3, "attempts": 3, "booked": 3, "sent_value": null, "booked_value": null, "last_booked": 1780394460000000}], "hours": [{"hour": 1780394400000000, "sent": 3, "booked": 3, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 3, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('23f953efc22067b3', '2026-06-01', 'ok', 'EUR', '1.00', '1.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780264800000000, 1780264800000000, 1780300800000000, 1780264800000000, 1780300800000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780264800000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780264800000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}');
INSERT INTO public.days VALUES ('9d00ba05f5a446ba', '2026-06-01', 'ok', NULL, NULL, NULL, NULL, 12, 12, 0, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780340400000000, 1780340400000000, 1780340400000000, 1780340400000000, 1780340400000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 12, "sent": 12, "attempts": 12, "booked": 12, "sent_value": null, "booked_value": null, "last_booked": 1780340400000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780304400000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780308000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780311600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780315200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780318800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780322400000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780326000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780329600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780333200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780336800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780340400000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 12, "sent": 12, "attempts": 12, "booked": 12, "sent_value": null, "booked_value": null, "last_booked": 1780340400000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780304400000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780308000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780311600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780315200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780318800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780322400000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780326000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780329600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780333200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780336800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780340400000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}');
INSERT INTO public.days VALUES ('9d00ba05f5a446ba', '2026-06-03', 'ok', NULL, NULL, NULL, NULL, 12, 12, 0, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780513200000000, 1780513200000000, 1780513200000000, 1780513200000000, 1780513200000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 12, "sent": 12, "attempts": 12, "booked": 12, "sent_value": null, "booked_value": null, "last_booked": 1780513200000000}], "hours": [{"hour": 1780473600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780477200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780480800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780484400000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780488000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780491600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780495200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780498800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780502400000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780506000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780509600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780513200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 0, "p95": 0, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('62207a9f816c2745', '2026-06-01', 'ok', 'EUR', '1.00', '1.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780264800000000, 1780264800000000, 1780300800000000, 1780264800000000, 1780300800000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780264800000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780264800000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}');
INSERT INTO public.days VALUES ('7f4cafd67a3b5fe9', '2026-06-03', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780394400000000, NULL, NULL, NULL, NULL, false, true, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('9d00ba05f5a446ba', '2026-06-02', 'ok', NULL, NULL, NULL, NULL, 12, 12, 0, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780426800000000, 1780426800000000, 1780426800000000, 1780426800000000, 1780426800000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 12, "sent": 12, "attempts": 12, "booked": 12, "sent_value": null, "booked_value": null, "last_booked": 1780426800000000}], "hours": [{"hour": 1780387200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780390800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780394400000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780398000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780401600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780405200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780408800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780412400000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780416000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780419600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780423200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780426800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 0, "p95": 0, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('7d3312e80ca81eb6', '2026-06-01', 'ok', 'EUR', '1.00', '1.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780264800000000, 1780264800000000, 1780300800000000, 1780264800000000, 1780300800000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780264800000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780264800000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}');
INSERT INTO public.days VALUES ('9447218bbbc05995', '2026-06-02', 'incomplete', NULL, '4.00', '4.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780387260000000, 1780387260000000, 1780387200000000, 1780387260000000, 1780387200000000, false, true, true, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "4.00", "booked_value": "4.00", "last_booked": 1780387260000000}], "hours": [{"hour": 1780387200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('ffb230d09a5ba22d', '2026-06-01', 'ok', 'EUR', '1.00', '1.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780264800000000, 1780264800000000, 1780300800000000, 1780264800000000, 1780300800000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780264800000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780264800000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}');
INSERT INTO public.days VALUES ('3874c96690ec3ee9', '2026-06-01', 'ok', NULL, NULL, NULL, NULL, 2, 2, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780300860000000, NULL, 1780300800000000, 1780300860000000, 1780300800000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 2, "sent": 2, "attempts": 2, "booked": 2, "sent_value": null, "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780300800000000, "sent": 2, "booked": 2, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 2, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('3874c96690ec3ee9', '2026-06-03', 'idle', NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780387260000000, NULL, NULL, NULL, NULL, false, true, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('3874c96690ec3ee9', '2026-06-02', 'difference', NULL, NULL, NULL, NULL, 2, 1, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1780387260000000, NULL, 1780387200000000, 1780387260000000, 1780387200000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": null, "booked_value": null, "last_booked": null}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "outdated", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": null, "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780387200000000, "sent": 2, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 2, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('1844aeeeb8b184cf', '2026-06-03', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780387200000000, NULL, NULL, NULL, NULL, false, true, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('0bbe9f69cb4e609e', '2026-06-03', 'idle', NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780394460000000, NULL, NULL, NULL, NULL, false, true, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('23f953efc22067b3', '2026-06-02', 'difference', 'EUR', '20.00', '35.00', '-15.00', 4, 2, 2, 4, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0, 0, 1780351200000000, 1780351200000000, 1780387200000000, 1780351200000000, 1780387200000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "10.00", "booked_value": "10.00", "last_booked": 1780351200000000}, {"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "reversed", "held": false, "keys": 2, "sent": 2, "attempts": 2, "booked": 0, "sent_value": "-20.00", "booked_value": null, "last_booked": null}, {"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "value_mismatch", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "30.00", "booked_value": "25.00", "last_booked": 1780351200000000}], "hours": [{"hour": 1780387200000000, "sent": 4, "booked": 2, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 4, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('23f953efc22067b3', '2026-06-03', 'explained', 'EUR', '50.00', '43.00', '7.00', 1, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780437600000000, 1780437600000000, 1780473600000000, 1780437600000000, 1780473600000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "50.00", "booked_value": "50.00", "last_booked": 1780437600000000}, {"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "unexpected", "held": false, "keys": 1, "sent": 0, "attempts": 0, "booked": 0, "sent_value": null, "booked_value": "-7.00", "last_booked": null}], "hours": [{"hour": 1780437600000000, "sent": 0, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 0, "limited": 0}, {"hour": 1780473600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('62207a9f816c2745', '2026-06-02', 'difference', 'EUR', '20.00', '35.00', '-15.00', 4, 2, 2, 4, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0, 0, 1780351200000000, 1780351200000000, 1780387200000000, 1780351200000000, 1780387200000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "10.00", "booked_value": "10.00", "last_booked": 1780351200000000}, {"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "reversed", "held": false, "keys": 2, "sent": 2, "attempts": 2, "booked": 0, "sent_value": "-20.00", "booked_value": null, "last_booked": null}, {"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "value_mismatch", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "30.00", "booked_value": "25.00", "last_booked": 1780351200000000}], "hours": [{"hour": 1780387200000000, "sent": 4, "booked": 2, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 4, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('1844aeeeb8b184cf', '2026-06-02', 'difference', NULL, '5.00', '4.00', '1.00', 5, 4, 1, 5, 1, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1780387200000000, 1780387200000000, 1780383720000000, 1780387200000000, 1780383600000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "field_mismatch", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "1.00", "booked_value": "1.00", "last_booked": 1780387200000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 3, "sent": 3, "attempts": 3, "booked": 3, "sent_value": "3.00", "booked_value": "3.00", "last_booked": 1780387200000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "missing", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": "1.00", "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780383600000000, "sent": 5, "booked": 4, "missing": 1, "first_missing": 1780383720000000, "last_missing": 1780383720000000, "attempts": 5, "limited": 0}], "delays": [{"median": 3600, "p95": 3600, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('1844aeeeb8b184cf', '2026-06-04', 'difference', NULL, '2.00', '0.00', '2.00', 1, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780387200000000, NULL, 1780563600000000, NULL, 1780563600000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "missing", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": "2.00", "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780563600000000, "sent": 1, "booked": 0, "missing": 1, "first_missing": 1780563600000000, "last_missing": 1780563600000000, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('0bbe9f69cb4e609e', '2026-06-04', 'idle', NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780394460000000, NULL, NULL, NULL, NULL, false, true, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('9d00ba05f5a446ba', '2026-06-04', 'incomplete', NULL, NULL, NULL, NULL, 12, 0, 12, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 12, 12, 1780513200000000, NULL, 1780599600000000, NULL, 1780599600000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "pending", "held": true, "keys": 12, "sent": 12, "attempts": 12, "booked": 0, "sent_value": null, "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780560000000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780563600000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780567200000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780570800000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780574400000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780578000000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780581600000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780585200000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780588800000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780592400000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780596000000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780599600000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('9447218bbbc05995', '2026-06-01', 'difference', NULL, '4.00', '2.50', '1.50', 2, 1, 1, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780300860000000, 1780300860000000, 1780300800000000, 1780300860000000, 1780300800000000, false, true, true, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "2.50", "booked_value": "2.50", "last_booked": 1780300860000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "missing", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": "1.50", "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780300800000000, "sent": 2, "booked": 1, "missing": 1, "first_missing": 1780300800000000, "last_missing": 1780300800000000, "attempts": 2, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "2.50", "booked_value": "2.50", "last_booked": 1780300860000000}], "hours": [{"hour": 1780300800000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}');
INSERT INTO public.days VALUES ('33b4fd29096cbde4', '2026-06-02', 'difference', NULL, '250.25', '190.25', '60.00', 5, 4, 1, 5, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1780470000000000, 1780470000000000, 1780401600000000, 1780394460000000, 1780401600000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "duplicate", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 2, "sent_value": "50.00", "booked_value": "100.00", "last_booked": 1780394460000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 2, "sent": 2, "attempts": 2, "booked": 2, "sent_value": "90.25", "booked_value": "90.25", "last_booked": 1780470000000000}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "missing", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": "40.00", "booked_value": null, "last_booked": null}, {"type": null, "sent_currency": null, "booked_currency": null, "verdict": "no_key", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 0, "sent_value": "70.00", "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780387200000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780390800000000, "sent": 1, "booked": 0, "missing": 1, "first_missing": 1780390800000000, "last_missing": 1780390800000000, "attempts": 1, "limited": 0}, {"hour": 1780394400000000, "sent": 1, "booked": 2, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780398000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}, {"hour": 1780401600000000, "sent": 1, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 60, "p95": 72000, "early": 1, "early_median": -300}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('33b4fd29096cbde4', '2026-06-03', 'difference', NULL, '6.00', '0.00', '6.00', 3, 0, 3, 4, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780470000000000, NULL, 1780473720000000, 1780470000000000, 1780549200000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "missing", "held": false, "keys": 3, "sent": 3, "attempts": 4, "booked": 0, "sent_value": "6.00", "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780473600000000, "sent": 3, "booked": 0, "missing": 3, "first_missing": 1780473600000000, "last_missing": 1780473720000000, "attempts": 3, "limited": 0}, {"hour": 1780549200000000, "sent": 0, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('9447218bbbc05995', '2026-06-05', 'incomplete', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780560060000000, NULL, NULL, NULL, NULL, true, false, true, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('7d3312e80ca81eb6', '2026-06-02', 'difference', 'EUR', '20.00', '35.00', '-15.00', 4, 2, 2, 4, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0, 0, 1780351200000000, 1780351200000000, 1780387200000000, 1780351200000000, 1780387200000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "10.00", "booked_value": "10.00", "last_booked": 1780351200000000}, {"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "reversed", "held": false, "keys": 2, "sent": 2, "attempts": 2, "booked": 0, "sent_value": "-20.00", "booked_value": null, "last_booked": null}, {"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "value_mismatch", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "30.00", "booked_value": "25.00", "last_booked": 1780351200000000}], "hours": [{"hour": 1780387200000000, "sent": 4, "booked": 2, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 4, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('7d3312e80ca81eb6', '2026-06-03', 'explained', 'EUR', '50.00', '50.00', '0.00', 1, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780437600000000, 1780437600000000, 1780473600000000, 1780437600000000, 1780473600000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "50.00", "booked_value": "50.00", "last_booked": 1780437600000000}, {"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "unexpected", "held": false, "keys": 1, "sent": 0, "attempts": 0, "booked": 0, "sent_value": null, "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780437600000000, "sent": 0, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 0, "limited": 0}, {"hour": 1780473600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('62207a9f816c2745', '2026-06-03', 'explained', 'EUR', '50.00', '43.00', '7.00', 1, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780437600000000, 1780437600000000, 1780473600000000, 1780437600000000, 1780473600000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "50.00", "booked_value": "50.00", "last_booked": 1780437600000000}, {"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "unexpected", "held": false, "keys": 1, "sent": 0, "attempts": 0, "booked": 0, "sent_value": null, "booked_value": "-7.00", "last_booked": null}], "hours": [{"hour": 1780437600000000, "sent": 0, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 0, "limited": 0}, {"hour": 1780473600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('9447218bbbc05995', '2026-06-04', 'incomplete', NULL, '9.00', '9.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780560060000000, 1780560060000000, 1780560000000000, 1780560060000000, 1780560000000000, true, false, true, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "9.00", "booked_value": "9.00", "last_booked": 1780560060000000}], "hours": [{"hour": 1780560000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('7f4cafd67a3b5fe9', '2026-06-04', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780394400000000, NULL, NULL, NULL, NULL, false, true, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('7f4cafd67a3b5fe9', '2026-06-05', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780394400000000, NULL, NULL, NULL, NULL, false, false, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('3874c96690ec3ee9', '2026-06-04', 'idle', NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780387260000000, NULL, NULL, NULL, NULL, false, true, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('3874c96690ec3ee9', '2026-06-05', 'idle', NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780387260000000, NULL, NULL, NULL, NULL, false, false, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('1844aeeeb8b184cf', '2026-06-05', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780387200000000, NULL, NULL, NULL, NULL, false, false, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('ffb230d09a5ba22d', '2026-06-02', 'difference', 'EUR', '20.00', '35.00', '-15.00', 4, 2, 2, 4, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0, 0, 1780351200000000, 1780351200000000, 1780387200000000, 1780351200000000, 1780387200000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "10.00", "booked_value": "10.00", "last_booked": 1780351200000000}, {"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "reversed", "held": false, "keys": 2, "sent": 2, "attempts": 2, "booked": 0, "sent_value": "-20.00", "booked_value": null, "last_booked": null}, {"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "value_mismatch", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "30.00", "booked_value": "25.00", "last_booked": 1780351200000000}], "hours": [{"hour": 1780387200000000, "sent": 4, "booked": 2, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 4, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('ffb230d09a5ba22d', '2026-06-04', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780437600000000, NULL, NULL, NULL, NULL, false, true, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('ffb230d09a5ba22d', '2026-06-03', 'explained', 'EUR', '50.00', '50.00', '0.00', 1, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780437600000000, 1780437600000000, 1780473600000000, 1780437600000000, 1780473600000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "50.00", "booked_value": "50.00", "last_booked": 1780437600000000}, {"type": null, "sent_currency": null, "booked_currency": "EUR", "verdict": "unexpected", "held": false, "keys": 1, "sent": 0, "attempts": 0, "booked": 0, "sent_value": null, "booked_value": null, "last_booked": null}], "hours": [{"hour": 1780437600000000, "sent": 0, "booked": 0, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 0, "limited": 0}, {"hour": 1780473600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('33b4fd29096cbde4', '2026-06-04', 'ok', NULL, '5.00', '5.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780560060000000, 1780560060000000, 1780560000000000, 1780560060000000, 1780560000000000, false, true, false, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "5.00", "booked_value": "5.00", "last_booked": 1780560060000000}], "hours": [{"hour": 1780560000000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('33b4fd29096cbde4', '2026-06-05', 'idle', NULL, '0.00', '0.00', '0.00', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780560060000000, NULL, NULL, NULL, NULL, false, false, false, '{"totals": [], "hours": [], "delays": [], "booked_anyway": []}', NULL);
INSERT INTO public.days VALUES ('9447218bbbc05995', '2026-06-03', 'incomplete', NULL, '7.00', '7.00', '0.00', 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1780473660000000, 1780473660000000, 1780473600000000, 1780473660000000, 1780473600000000, true, false, true, '{"totals": [{"type": null, "sent_currency": null, "booked_currency": null, "verdict": "matched", "held": false, "keys": 1, "sent": 1, "attempts": 1, "booked": 1, "sent_value": "7.00", "booked_value": "7.00", "last_booked": 1780473660000000}], "hours": [{"hour": 1780473600000000, "sent": 1, "booked": 1, "missing": 0, "first_missing": null, "last_missing": null, "attempts": 1, "limited": 0}], "delays": [{"median": 60, "p95": 60, "early": 0, "early_median": null}], "booked_anyway": []}', NULL);


--
-- Data for Name: decisions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.decisions VALUES (1, '33b4fd29096cbde4', 'close', '7190ee0ad910bc1d', 'operator', 'a test order', 1780372800000000, NULL, NULL);
INSERT INTO public.decisions VALUES (2, NULL, 'prune', 'before 2026-06-02', 'operator', NULL, 1780372800000000, NULL, NULL);
INSERT INTO public.decisions VALUES (3, '33b4fd29096cbde4', 'withdraw', 'orders-booked-wrong.csv (sha256 f6cde2af00bfea8073b0e4c7ee1f4a52470fdf063246f9892f606ed0f0fbca5b)', 'operator', 'from the test system', 1780459200000000, NULL, NULL);
INSERT INTO public.decisions VALUES (4, '9447218bbbc05995', 'close', 'b7d27a15dac0321f', 'operator', 'no invoice', 1780459200000000, NULL, NULL);
INSERT INTO public.decisions VALUES (5, '7f4cafd67a3b5fe9', 'pair', 'R-104﷐R-140', 'operator', 'swapped digits', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (6, '7f4cafd67a3b5fe9', 'assign', '112aafb7de3df705', 'operator', 'accounting', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (7, '7f4cafd67a3b5fe9', 'comment', '112aafb7de3df705', 'operator', 'the rest is promised', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (8, '23f953efc22067b3', 'close', 'e713cd1f73fd3be1', 'operator', 'the account is closed', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (9, '23f953efc22067b3', 'close', 'eb559f3a741181d0', 'operator', 'from before recon', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (10, '23f953efc22067b3', 'comment', '33dd3742ac308855', 'operator', 'asked the partner', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (11, '62207a9f816c2745', 'close', 'ebdf245b21069e39', 'operator', 'the account is closed', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (12, '62207a9f816c2745', 'close', '7d42feb82762d32e', 'operator', 'from before recon', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (13, '62207a9f816c2745', 'comment', '11497d5ba75e6e8a', 'operator', 'asked the partner', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (14, '7d3312e80ca81eb6', 'close', '0c87286e5106f331', 'operator', 'the account is closed', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (15, '7d3312e80ca81eb6', 'close', '0a25721740aedc5d', 'operator', 'from before recon', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (16, '7d3312e80ca81eb6', 'comment', 'e0ab6c888ef04349', 'operator', 'asked the partner', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (17, 'ffb230d09a5ba22d', 'close', 'c0eeca85f76ec66d', 'operator', 'the account is closed', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (18, 'ffb230d09a5ba22d', 'close', '06d2aebb35837144', 'operator', 'from before recon', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (19, 'ffb230d09a5ba22d', 'comment', '5d0b8453b2b6ba5e', 'operator', 'asked the partner', 1780545600000000, NULL, NULL);
INSERT INTO public.decisions VALUES (20, '33b4fd29096cbde4', 'confirm', '283dd64163038ff1', 'operator', 'never arrived', 1780545600000000, 1, 1780473600000000);
INSERT INTO public.decisions VALUES (21, '33b4fd29096cbde4', 'confirm', '77e78c9d25951a6a', 'operator', 'never arrived', 1780549200000000, 1, 1780473660000000);
INSERT INTO public.decisions VALUES (22, '33b4fd29096cbde4', 'ack', 'fe92bc6394f1464c', 'operator', NULL, 1780632000000000, NULL, NULL);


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
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '4d579734e64b3c3d', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'e59b9119b7f833c6', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'e59b9119b7f833c6', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'e899fdbbd5efb0da', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'e899fdbbd5efb0da', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '8dbc95d799f68b39', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '8dbc95d799f68b39', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '1a06cefe4b0fff76', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '1a06cefe4b0fff76', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'a1a29080057a18a1', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'a1a29080057a18a1', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'e8877b779b12e9f8', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'e8877b779b12e9f8', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '92af05f7550149ac', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '92af05f7550149ac', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'fe92bc6394f1464c', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '1f90c35b11885137', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '1f90c35b11885137', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'cae7a756472be87c', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'cae7a756472be87c', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '1e8448cc2145cfaa', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '1e8448cc2145cfaa', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'ec00fee89712edf9', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'ec00fee89712edf9', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '29ad5fed2ef4541e', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '29ad5fed2ef4541e', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '6e08cd92f09a84ae', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '6e08cd92f09a84ae', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'c815fa648121f97a', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', 'c815fa648121f97a', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '11d6d6a5e92c68b6', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '11d6d6a5e92c68b6', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '5b1550c90a008c6e', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '5b1550c90a008c6e', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '40ca414c586fee6f', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '40ca414c586fee6f', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '7bff2ef691163310', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '7bff2ef691163310', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '37e70f2620c4a085', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '37e70f2620c4a085', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '8e10131ea26c8d85', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '501fec64606e1247', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '64a5048724bf6453', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'a286a02ea9124039', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'bcb1531de9f8a803', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '4d579734e64b3c3d', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'e59b9119b7f833c6', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'e59b9119b7f833c6', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'e899fdbbd5efb0da', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'e899fdbbd5efb0da', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '8dbc95d799f68b39', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '8dbc95d799f68b39', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '1a06cefe4b0fff76', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '1a06cefe4b0fff76', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'a1a29080057a18a1', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'a1a29080057a18a1', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'e8877b779b12e9f8', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'e8877b779b12e9f8', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '92af05f7550149ac', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '92af05f7550149ac', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'fe92bc6394f1464c', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '1f90c35b11885137', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '1f90c35b11885137', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'cae7a756472be87c', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'cae7a756472be87c', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '1e8448cc2145cfaa', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '1e8448cc2145cfaa', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'ec00fee89712edf9', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'ec00fee89712edf9', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '29ad5fed2ef4541e', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '29ad5fed2ef4541e', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '6e08cd92f09a84ae', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '6e08cd92f09a84ae', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'c815fa648121f97a', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', 'c815fa648121f97a', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '11d6d6a5e92c68b6', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '11d6d6a5e92c68b6', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '5b1550c90a008c6e', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '5b1550c90a008c6e', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '40ca414c586fee6f', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '40ca414c586fee6f', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '7bff2ef691163310', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '7bff2ef691163310', 'resolved', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '37e70f2620c4a085', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '37e70f2620c4a085', 'overdue', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '8e10131ea26c8d85', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '501fec64606e1247', 'raised', 1780632000000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '8e10131ea26c8d85', 'overdue', 1780653600000000);
INSERT INTO public.deliveries VALUES ('31e06f7d89feb99a', '501fec64606e1247', 'overdue', 1780653600000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '8e10131ea26c8d85', 'overdue', 1780653600000000);
INSERT INTO public.deliveries VALUES ('c53dba697aee7d4a', '501fec64606e1247', 'overdue', 1780653600000000);


--
-- Data for Name: files; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.files VALUES (16777222, 1780372800000000, 1780372800000000, 89, 3, NULL, NULL, NULL, 0, '33b4fd29096cbde4', 'sent', '', NULL, 'orders-sent-01.csv', '68d22cc28ef4ac28', '4c7a2a5723f8e9c6331c3ec85539fed339bb19c2b37b1cf3936334b3ee691e42', '', '160f4e2c8bd4237b', NULL, 'counted', false, true, '{}', '[2, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777223, 1780372800000000, 1780372800000000, 42, 2, NULL, NULL, NULL, 0, '33b4fd29096cbde4', 'booked', '', NULL, 'orders-booked-01.csv', '9763fba5f8bf99db', '5b06b61b6fc66d909ace10280de9da6e9cd762524a7c1473d39d5ab5ca86a178', '', '9eb7e4897c9c299e', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108870, 1780459200000000, 1780459200000000, 179, 6, NULL, NULL, NULL, 0, '33b4fd29096cbde4', 'sent', '', NULL, 'orders-sent-02.csv', '68d22cc28ef4ac28', 'f07193763f66b103017c4738dd56a79fa7dc75cc0063ff9bab0876774797f9c0', '', '21ef0851d0b78b78', NULL, 'counted', false, true, '{}', '[5, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777230, 1780372800000000, 1780372800000000, 77, 3, NULL, NULL, NULL, 0, '9447218bbbc05995', 'sent', '', NULL, 'invoices-sent-01.csv', 'ffb3593e863494b8', '48682e60c86041766b924c348ffa8e3a837b0a23829ae19d7e49c0bfeb260bbc', '', '6e9854bd4e8545b8', NULL, 'counted', false, true, '{}', '[2, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777231, 1780372800000000, 1780372800000000, 50, 2, NULL, NULL, NULL, 0, '9447218bbbc05995', 'booked', '', NULL, 'invoices-booked-01.csv', 'ffb3593e863494b8', '88a64cf35766d1661e206161fb491fd640d48fea3f79ca9a08844d842a4328e1', '', '5c12ba411eb4f4c7', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777238, 1780372800000000, 1780372800000000, 40, 2, NULL, NULL, NULL, 0, '7f4cafd67a3b5fe9', 'sent', '', NULL, 'payments-sent-01.csv', '9763fba5f8bf99db', '5628a651ac2e17845e919d1bf7e34ec67a5ee9277d9526425d284aef27e0f550', '', 'f3b19fb559b67bb9', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777239, 1780372800000000, 1780372800000000, 40, 2, NULL, NULL, NULL, 0, '7f4cafd67a3b5fe9', 'booked', '', NULL, 'payments-booked-01.csv', '4f4a32324deb7828', '18f492a6ab424ce2d073909213c8754ca3d8c9d88e7c2a8502d60977d15c934f', '', 'c52771dcfaae7051', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777246, 1780372800000000, 1780372800000000, 75, 3, NULL, NULL, NULL, 0, '3874c96690ec3ee9', 'sent', '', NULL, 'stock-sent-01.csv', '3f1656db59af43f4', '03a03433293444bc1d77411881f814ee76963a23dc745f2ef84def5b7880baae', '', 'b54213604d197bbb', NULL, 'counted', false, true, '{}', '[2, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777247, 1780372800000000, 1780372800000000, 75, 3, NULL, NULL, NULL, 0, '3874c96690ec3ee9', 'booked', '', NULL, 'stock-booked-01.csv', '3f1656db59af43f4', 'ca5d18bd98df5527d867d4c3a1e4c556fb63799f73f79fd60629385bfa4e87f1', '', '4eb2508d723c4222', NULL, 'counted', false, true, '{}', '[2, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777254, 1780372800000000, 1780372800000000, 86, 3, NULL, NULL, NULL, 0, '1844aeeeb8b184cf', 'sent', '', NULL, 'parcels-sent-01.csv', '02f2308bfbd53fec', '59758f317c7f2cb4ac5de933f674c9d57247153e0886b31ed8c18d0fa6ba1eb7', '', '1bf9705fc7ec8d2b', NULL, 'counted', false, true, '{}', '[2, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777255, 1780372800000000, 1780372800000000, 59, 2, NULL, NULL, NULL, 0, '1844aeeeb8b184cf', 'booked', '', NULL, 'parcels-booked-01.csv', 'f7d67fd573c20d3d', '6d698ab36789dcc14cafb5d4b3f39887a8d75b2a1ea90428493d5628f7206c23', '', '0440956bc721b326', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777263, 1780372800000000, 1780372800000000, 39, 2, NULL, NULL, NULL, 0, '0bbe9f69cb4e609e', 'booked', '', NULL, 'labels-booked-01.csv', '37102110fcfae082', '83306d8214f6654b9c9552518a103fb2b81fcb0f690b16af18b0504585edb719', '', '028055cded8c4fc4', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777270, 1780372800000000, 1780372800000000, 315, 13, NULL, NULL, NULL, 0, '9d00ba05f5a446ba', 'sent', '', NULL, 'meters-sent-01.csv', '37102110fcfae082', '488cb903f179b3ddeb2e3bcdd4533060d8a70dd1b2c234c9cfa5cd99c1b82ce8', '', '9423d2622d50654a', NULL, 'counted', false, true, '{}', '[12, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777271, 1780372800000000, 1780372800000000, 315, 13, NULL, NULL, NULL, 0, '9d00ba05f5a446ba', 'booked', '', NULL, 'meters-booked-01.csv', '37102110fcfae082', '488cb903f179b3ddeb2e3bcdd4533060d8a70dd1b2c234c9cfa5cd99c1b82ce8', '', '4abd2e5ac15a3787', NULL, 'counted', false, true, '{}', '[12, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777278, 1780372800000000, 1780372800000000, 38, 2, NULL, NULL, NULL, 0, '23f953efc22067b3', 'sent', '', NULL, 'claims-sent-01.csv', '9763fba5f8bf99db', '00ecfbf5b600d55414ff54e4d51c008b491d8ffb5b4f436b6c567b90f786fe60', '', '36b140a3f6af6fa9', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108871, 1780459200000000, 1780459200000000, 100, 4, NULL, NULL, NULL, 0, '33b4fd29096cbde4', 'booked', '', NULL, 'orders-booked-02.csv', '9763fba5f8bf99db', 'c5808aa994ee8b346df67c1dc1f3de919877060f2f8cb28ce595daf20fad50d5', '', '48f66db8db773707', NULL, 'counted', false, true, '{}', '[3, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108887, 1780459200000000, 1780459200000000, 47, 2, NULL, NULL, NULL, 0, '9447218bbbc05995', 'booked', '', NULL, 'invoices-booked-02.csv', 'ffb3593e863494b8', '0dde8b6a2782dcbdce642a712cc6456543baf6fc2d122725a35983fa90f97182', '', 'fa90988d00574a51', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777279, 1780372800000000, 1780372800000000, 328, NULL, NULL, NULL, NULL, 0, '23f953efc22067b3', 'booked', '', NULL, 'camt-01', '46b3084532b9a4b4', 'b81d28b1cfc30b5b7d45c79a29bba9bf945441b35dacc5952a2a0a3023b6b300', '', '440b19c173dd63a3', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777286, 1780372800000000, 1780372800000000, 38, 2, NULL, NULL, NULL, 0, '62207a9f816c2745', 'sent', '', NULL, 'claims-sent-01.csv', '9763fba5f8bf99db', '00ecfbf5b600d55414ff54e4d51c008b491d8ffb5b4f436b6c567b90f786fe60', '', '36b140a3f6af6fa9', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777287, 1780372800000000, 1780372800000000, 82, NULL, NULL, NULL, NULL, 0, '62207a9f816c2745', 'booked', '', NULL, 'mt940-01', 'ae6f37f287397c9b', '3de82dcce7aafa6f12e2f55b4b4b232812246f21cb3c31b63452347061d59949', '', '5599168ac613f15e', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777294, 1780372800000000, 1780372800000000, 38, 2, NULL, NULL, NULL, 0, '7d3312e80ca81eb6', 'sent', '', NULL, 'claims-sent-01.csv', '9763fba5f8bf99db', '00ecfbf5b600d55414ff54e4d51c008b491d8ffb5b4f436b6c567b90f786fe60', '', '36b140a3f6af6fa9', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777295, 1780372800000000, 1780372800000000, 168, NULL, NULL, NULL, NULL, 0, '7d3312e80ca81eb6', 'booked', '', NULL, 'datev-01', '4a0d6aac4860dab5', '529e59ef280a2005f16e88c00fdce33c41139cbb1d36b6842273a10ce811cec7', '', '5599168ac613f15e', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777302, 1780372800000000, 1780372800000000, 38, 2, NULL, NULL, NULL, 0, 'ffb230d09a5ba22d', 'sent', '', NULL, 'claims-sent-01.csv', '9763fba5f8bf99db', '00ecfbf5b600d55414ff54e4d51c008b491d8ffb5b4f436b6c567b90f786fe60', '', '36b140a3f6af6fa9', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777303, 1780372800000000, 1780372800000000, 126, NULL, NULL, NULL, NULL, 0, 'ffb230d09a5ba22d', 'booked', '', NULL, 'edifact-01', '50a0e592fcd72ace', 'cf7f4001504a9763070b99497455c5940239caf6460c19687941e10bc1e7e987', '', '5599168ac613f15e', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108879, 1780459200000000, 1780459200000000, 41, 2, NULL, NULL, NULL, 0, '33b4fd29096cbde4', 'booked', '', NULL, 'orders-booked-wrong.csv', '9763fba5f8bf99db', 'f6cde2af00bfea8073b0e4c7ee1f4a52470fdf063246f9892f606ed0f0fbca5b', '', 'f432c4740630c8e5', NULL, 'withdrawn', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108878, 1780459200000000, 1780459200000000, 105, 4, NULL, NULL, NULL, 0, '9447218bbbc05995', 'sent', '', NULL, 'invoices-sent-02.csv', 'ffb3593e863494b8', '3970675f65a3fa5917538ef8717a6e2ccc781a6ae8a6dcd29add15d83caec212', '', 'd78e380f00b1aa0e', NULL, 'counted', false, true, '{}', '[1, 0, 2]', '[0, 0, 0]', '{"value is no amount. Check `value`, or cut the number out with `derive`": 2}');
INSERT INTO public.files VALUES (67108935, 1780459200000000, 1780459200000000, 1133, NULL, NULL, NULL, NULL, 0, '23f953efc22067b3', 'booked', '', NULL, 'camt-02', '46b3084532b9a4b4', 'dd672face5a5ce565a23f5784f07cc47da63c266bc328688d649ca761493d8f4', '', '6cfa64d247bca97a', NULL, 'counted', false, true, '{}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886086, 1780545600000000, 1780545600000000, 154, 4, NULL, NULL, NULL, 0, '33b4fd29096cbde4', 'sent', '', NULL, 'orders-sent-03.csv', '68d22cc28ef4ac28', '91f7068fb6b9174714b2c13456e08c06a0dd1d7d7719e62d0ae85d785aaa3226', '', 'fcf4ae7ab9f10519', NULL, 'counted', false, true, '{}', '[3, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886087, 1780545600000000, 1780545600000000, 40, 2, NULL, NULL, NULL, 0, '33b4fd29096cbde4', 'booked', '', NULL, 'orders-booked-03.csv', '9763fba5f8bf99db', '1f706d26ed94e66181b55c446a0de94045d501d2628341ff18cf0b5798b72fab', '', '4d702e0acc6f53b8', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886094, 1780545600000000, 1780545600000000, 47, 2, NULL, NULL, NULL, 0, '9447218bbbc05995', 'sent', '', NULL, 'invoices-sent-03.csv', 'ffb3593e863494b8', '871f6ad98a54418d86c7efe2a75079d935b7268a32f575ad351c20fea6378ccb', '', 'b8d7e399279d9c22', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886095, 1780545600000000, 1780545600000000, 47, 2, NULL, NULL, NULL, 0, '9447218bbbc05995', 'booked', '', NULL, 'invoices-booked-03.csv', 'ffb3593e863494b8', '3491a2bc0f948729a2a23719c6912d44cf537f9a66e9b9f9070797bb1fb96485', '', '77976084cf1aa9ca', NULL, 'counted', false, true, '{}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886101, 1780545600000000, 1780545600000000, 51, NULL, 0, 1780545540000000, 1780545540000000, NULL, '9447218bbbc05995', 'booked', '', NULL, 'invoices-booked-broken.csv', '930e00a0518fa9f6', '50dc306f0842dcb0dd9233ba045158d3fa9dcbb933affbc1bf1d1dc620028a84', NULL, '', 'line 2 is not UTF-8 text. Set `encoding` to the file''s own, such as "cp1252" or "utf-16"', 'failed', false, NULL, '{}', '[0, 0, 0]', NULL, '{}');
INSERT INTO public.files VALUES (67108886, 1780459200000000, 1780459200000000, 150, 6, NULL, NULL, NULL, 0, '7f4cafd67a3b5fe9', 'sent', '', NULL, 'payments-sent-02.csv', '9763fba5f8bf99db', '689cbee4f8324b477dda341451f73c89935080c8d067d5a3e0750c0386ce28dc', '', '7f69d786dd951aa0', NULL, 'counted', false, true, '{"payments-sent-02.csv": "2205775:150:1780631940000000000:1798702875769282234"}', '[5, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108895, 1780459200000000, 1780459200000000, 156, 6, NULL, NULL, NULL, 0, '7f4cafd67a3b5fe9', 'booked', '', NULL, 'payments-booked-02.csv', '4f4a32324deb7828', 'b1f9400073d312d6c491ab39dab6413fdd66ecc682c7d1096f93bcf0c0fc7f1a', '', '82251ea73ea14642', NULL, 'counted', false, true, '{"payments-booked-02.csv": "2205776:156:1780631940000000000:1798702875769282234"}', '[5, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108916, 1780459200000000, 1780459200000000, 315, 13, NULL, NULL, NULL, 0, '9d00ba05f5a446ba', 'sent', '', NULL, 'meters-sent-02.csv', '37102110fcfae082', '701bb71370c1fb8110d510a8641ff85f7859e31c41f2d38e49a1d98efe371f28', '', 'a6ad78987c69dd06', NULL, 'counted', false, true, '{}', '[12, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108927, 1780459200000000, 1780459200000000, 315, 13, NULL, NULL, NULL, 0, '9d00ba05f5a446ba', 'booked', '', NULL, 'meters-booked-02.csv', '37102110fcfae082', '701bb71370c1fb8110d510a8641ff85f7859e31c41f2d38e49a1d98efe371f28', '', '6591e9dc98a06efb', NULL, 'counted', false, true, '{}', '[12, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108924, 1780459200000000, 1780459200000000, 121, 5, NULL, NULL, NULL, 0, '23f953efc22067b3', 'sent', '', NULL, 'claims-sent-02.csv', '9763fba5f8bf99db', '78a763c537fe6b57c418c05b4dcb7c047f7a5e56fe7f4eb657c4b4bf0566f05e', '', 'fa7d9745bdb68e87', NULL, 'counted', false, true, '{}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108932, 1780459200000000, 1780459200000000, 121, 5, NULL, NULL, NULL, 0, '62207a9f816c2745', 'sent', '', NULL, 'claims-sent-02.csv', '9763fba5f8bf99db', '78a763c537fe6b57c418c05b4dcb7c047f7a5e56fe7f4eb657c4b4bf0566f05e', '', 'fa7d9745bdb68e87', NULL, 'counted', false, true, '{}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108943, 1780459200000000, 1780459200000000, 158, NULL, NULL, NULL, NULL, 0, '62207a9f816c2745', 'booked', '', NULL, 'mt940-02', 'ae6f37f287397c9b', 'ab4905a83c30dbca3b714cc164b674cb48be18ab2e630170c2b80a32862d48f2', '', '05088ac5d674ddf5', NULL, 'counted', false, true, '{}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108940, 1780459200000000, 1780459200000000, 121, 5, NULL, NULL, NULL, 0, '7d3312e80ca81eb6', 'sent', '', NULL, 'claims-sent-02.csv', '9763fba5f8bf99db', '78a763c537fe6b57c418c05b4dcb7c047f7a5e56fe7f4eb657c4b4bf0566f05e', '', 'fa7d9745bdb68e87', NULL, 'counted', false, true, '{}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108951, 1780459200000000, 1780459200000000, 238, NULL, NULL, NULL, NULL, 0, '7d3312e80ca81eb6', 'booked', '', NULL, 'datev-02', '4a0d6aac4860dab5', '086a3d8d211dcda099f5dece7a037533da56328430925554b783e67b84553feb', '', '05088ac5d674ddf5', NULL, 'counted', false, true, '{}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108948, 1780459200000000, 1780459200000000, 121, 5, NULL, NULL, NULL, 0, 'ffb230d09a5ba22d', 'sent', '', NULL, 'claims-sent-02.csv', '9763fba5f8bf99db', '78a763c537fe6b57c418c05b4dcb7c047f7a5e56fe7f4eb657c4b4bf0566f05e', '', 'fa7d9745bdb68e87', NULL, 'counted', false, true, '{}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108959, 1780459200000000, 1780459200000000, 395, NULL, NULL, NULL, NULL, 0, 'ffb230d09a5ba22d', 'booked', '', NULL, 'edifact-02', '50a0e592fcd72ace', '5ad5d7792feae3422693518e23ee65d42d4cda956013e72ff29d4b9670ae5d2d', '', '05088ac5d674ddf5', NULL, 'counted', false, true, '{}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994950, 1780632000000000, 1780632000000000, 57, 2, NULL, NULL, NULL, 0, '33b4fd29096cbde4', 'sent', '', NULL, 'orders-sent-04.csv', '68d22cc28ef4ac28', '75de66fb3ca6576005d40b16dc7d8998510bf594833f86fd714020e6fad459f5', '', '6ad9120e66ef82e9', NULL, 'counted', false, true, '{"orders-sent-04.csv": "2203752:57:1780631940000000000:1798702875769282234"}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108902, 1780459200000000, 1780459200000000, 246, 8, NULL, NULL, NULL, 0, '1844aeeeb8b184cf', 'sent', '', NULL, 'parcels-sent-02.csv', '02f2308bfbd53fec', 'f21f6f8d285af6c7e79f6eae3919585504306f68959deef47e938da770153f9e', '', '5d517b2f75d9f59b', NULL, 'counted', false, true, '{}', '[7, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994951, 1780632000000000, 1780632000000000, 42, 2, NULL, NULL, NULL, 0, '33b4fd29096cbde4', 'booked', '', NULL, 'orders-booked-04.csv', '9763fba5f8bf99db', '30c78a665668fe9c8c3467c888044a19cbb7109e0adb99278d3238ef1b0080dc', '', '17acf7e201f8f691', NULL, 'counted', false, true, '{"orders-booked-04.csv": "2203766:42:1780631940000000000:1798702875769282234"}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994958, 1780632000000000, 1780632000000000, 47, 2, NULL, NULL, NULL, 0, '9447218bbbc05995', 'sent', '', NULL, 'invoices-sent-04.csv', 'ffb3593e863494b8', 'd8e8f88c967f99a010d4073b7093881605ece66a1e0942b3afdd357d3e732924', '', 'a6a18ad9574b1f97', NULL, 'counted', false, true, '{"invoices-sent-04.csv": "2203782:47:1780631940000000000:1798702875769282234"}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994959, 1780632000000000, 1780632000000000, 47, 2, NULL, NULL, NULL, 0, '9447218bbbc05995', 'booked', '', NULL, 'invoices-booked-04.csv', 'ffb3593e863494b8', '108a2ac70a07ceee7bbe2cc8d1236c3d81e0cfc721e56e03277ed3516e21bc15', '', '2a4a5292e1e8572b', NULL, 'counted', false, true, '{"invoices-booked-04.csv": "2203800:47:1780631940000000000:1798702875769282234"}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108894, 1780459200000000, 1780459200000000, 75, 3, NULL, NULL, NULL, 0, '3874c96690ec3ee9', 'sent', '', NULL, 'stock-sent-02.csv', '3f1656db59af43f4', '47700f2e93e204ca031269c36d2b2d75946cd0ab97625a07e560e9eba192d13a', '', 'e5b93784cf49164c', NULL, 'counted', false, true, '{"stock-sent-02.csv": "2205777:75:1780631940000000000:1798702875769282234"}', '[2, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108903, 1780459200000000, 1780459200000000, 75, 3, NULL, NULL, NULL, 0, '3874c96690ec3ee9', 'booked', '', NULL, 'stock-booked-02.csv', '3f1656db59af43f4', '5acb9ec51828515b4baaaac17d2d9ef80513bf31da058a92b104c7724880cf6b', '', '4b500792f5ec5080', NULL, 'counted', false, true, '{"stock-booked-02.csv": "2205780:75:1780631940000000000:1798702875769282234"}', '[2, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108911, 1780459200000000, 1780459200000000, 161, 5, NULL, NULL, NULL, 0, '1844aeeeb8b184cf', 'booked', '', NULL, 'parcels-booked-02.csv', 'f7d67fd573c20d3d', 'c1ee30754fbe1ee4549ef9f2ead18af003b390aec602f4e80672d249d88a9ec2', '', '17a43d12aa75015c', NULL, 'counted', false, true, '{}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994966, 1780632000000000, 1780632000000000, 89, 3, NULL, NULL, NULL, 0, '1844aeeeb8b184cf', 'sent', '', NULL, 'parcels-sent-04.csv', '02f2308bfbd53fec', 'b9797de0862e2dbaea989117c7d17d22f397a6c4cdffec1c3fa1d5b2453bc116', '', '38d10f3f6c391e56', NULL, 'counted', false, true, '{"parcels-sent-04.csv": "2203824:89:1780631940000000000:1798702875769282234"}', '[2, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994965, 1780632000000000, 1780632000000000, 26, 1, NULL, NULL, NULL, 0, '1844aeeeb8b184cf', 'booked', '', NULL, 'parcels-booked-04.csv', 'f7d67fd573c20d3d', '4993771a342866cdcf094b413ac4cf769674e26ec552ca2e6c013c589bbb11b4', '', '', NULL, 'counted', false, true, '{"parcels-booked-04.csv": "2204684:26:1780631940000000000:1798702875769282234"}', '[0, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (16777262, 1780372800000000, 1780632000000000, 0, NULL, NULL, NULL, NULL, 0, '0bbe9f69cb4e609e', 'sent', '', NULL, 'query', 'd0fb1898582fa5e1', '', '', '', NULL, 'counted', true, true, '{}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (67108919, 1780459200000000, 1780459200000000, 81, 4, NULL, NULL, NULL, 0, '0bbe9f69cb4e609e', 'booked', '', NULL, 'labels-booked-02.csv', '37102110fcfae082', 'fe1c50d9a546bb4828b0e546849bd82244f8928c7956c53db6538db384781b83', '', '67ec970c924731a6', NULL, 'counted', false, true, '{}', '[3, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994971, 1780632000000000, 1780632000000000, 15, 1, NULL, NULL, NULL, 0, '0bbe9f69cb4e609e', 'booked', '', NULL, 'labels-booked-04.csv', '37102110fcfae082', '197d6eef3dfcb41599e081e8beef989535ffcaf3c0cb9cf0b3033d8a1e66f18b', '', '', NULL, 'counted', false, true, '{"labels-booked-04.csv": "2205458:15:1780631940000000000:1798702875769282234"}', '[0, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886109, 1780545600000000, 1780545600000000, 315, 13, NULL, NULL, NULL, 0, '9d00ba05f5a446ba', 'booked', '', NULL, 'meters-booked-03.csv', '37102110fcfae082', 'eae0ad6a41983cb5648e14fe1f291d463d0159d567b7a4c8cfbbfa1dd82e130a', '', 'd41b3c0633301355', NULL, 'counted', false, true, '{}', '[12, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886112, 1780545600000000, 1780545600000000, 315, 13, NULL, NULL, NULL, 0, '9d00ba05f5a446ba', 'sent', '', NULL, 'meters-sent-03.csv', '37102110fcfae082', 'eae0ad6a41983cb5648e14fe1f291d463d0159d567b7a4c8cfbbfa1dd82e130a', '', '8a91c9597f654644', NULL, 'counted', false, true, '{}', '[12, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994984, 1780632000000000, 1780632000000000, 315, 13, NULL, NULL, NULL, 0, '9d00ba05f5a446ba', 'sent', '', NULL, 'meters-sent-04.csv', '37102110fcfae082', 'c4d10d6b2f99770aa4dcc6646a9862237c0cfc041c12540f8d3ecbc94b7dda13', '', '4ed8090ebfa3855b', NULL, 'counted', false, true, '{"meters-sent-04.csv": "2203832:315:1780631940000000000:1798702875769282234"}', '[12, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (150994977, 1780632000000000, 1780632000000000, 15, 1, NULL, NULL, NULL, 0, '9d00ba05f5a446ba', 'booked', '', NULL, 'meters-booked-04.csv', '37102110fcfae082', '197d6eef3dfcb41599e081e8beef989535ffcaf3c0cb9cf0b3033d8a1e66f18b', '', '', NULL, 'counted', false, true, '{"meters-booked-04.csv": "2203842:15:1780631940000000000:1798702875769282234"}', '[0, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886117, 1780545600000000, 1780545600000000, 1133, NULL, NULL, NULL, NULL, 0, '23f953efc22067b3', 'booked', '', NULL, 'camt-03', '46b3084532b9a4b4', '744075c907958fbbb4bc041fa2352e34a06791742fe707825565abbabfc3f6db', '', '2cf49dfe5829bbb1', NULL, 'counted', false, true, '{"camt-03": "2203878:1133:1780631940000000000:1798702875769282234"}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886120, 1780545600000000, 1780545600000000, 40, 2, NULL, NULL, NULL, 0, '23f953efc22067b3', 'sent', '', NULL, 'claims-sent-03.csv', '9763fba5f8bf99db', 'cfb5154bdbaea95d6e1eb3a6cf50aff49e7ecf763e5cfdedb482bff9a652e97b', '', '214eaae36b3fd7aa', NULL, 'counted', false, true, '{"claims-sent-03.csv": "2203858:40:1780631940000000000:1798702875769282234"}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886125, 1780545600000000, 1780545600000000, 162, NULL, NULL, NULL, NULL, 0, '62207a9f816c2745', 'booked', '', NULL, 'mt940-03', 'ae6f37f287397c9b', '8901423e33d86364d039fae9f96e01185fe66b17b91bc004b94475e0b51e3be2', '', 'e8f765b6946facc3', NULL, 'counted', false, true, '{"mt940-03": "2203901:162:1780631940000000000:1798702875769282234"}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886128, 1780545600000000, 1780545600000000, 40, 2, NULL, NULL, NULL, 0, '62207a9f816c2745', 'sent', '', NULL, 'claims-sent-03.csv', '9763fba5f8bf99db', 'cfb5154bdbaea95d6e1eb3a6cf50aff49e7ecf763e5cfdedb482bff9a652e97b', '', '214eaae36b3fd7aa', NULL, 'counted', false, true, '{"claims-sent-03.csv": "2203858:40:1780631940000000000:1798702875769282234"}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886133, 1780545600000000, 1780545600000000, 239, NULL, NULL, NULL, NULL, 0, '7d3312e80ca81eb6', 'booked', '', NULL, 'datev-03', '4a0d6aac4860dab5', '46e944fe0797f9136855b0a4e35f448ef9ed1323802744df920691222b89bc4e', '', 'e8f765b6946facc3', NULL, 'counted', false, true, '{"datev-03": "2203909:239:1780631940000000000:1798702875769282234"}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886136, 1780545600000000, 1780545600000000, 40, 2, NULL, NULL, NULL, 0, '7d3312e80ca81eb6', 'sent', '', NULL, 'claims-sent-03.csv', '9763fba5f8bf99db', 'cfb5154bdbaea95d6e1eb3a6cf50aff49e7ecf763e5cfdedb482bff9a652e97b', '', '214eaae36b3fd7aa', NULL, 'counted', false, true, '{"claims-sent-03.csv": "2203858:40:1780631940000000000:1798702875769282234"}', '[1, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886141, 1780545600000000, 1780545600000000, 396, NULL, NULL, NULL, NULL, 0, 'ffb230d09a5ba22d', 'booked', '', NULL, 'edifact-03', '50a0e592fcd72ace', '8dc886bccca8446327b303a7442122a9111beb5029f5ebb161b91d193b350330', '', 'e8f765b6946facc3', NULL, 'counted', false, true, '{"edifact-03": "2203925:396:1780631940000000000:1798702875769282234"}', '[4, 0, 0]', '[0, 0, 0]', '{}');
INSERT INTO public.files VALUES (83886144, 1780545600000000, 1780545600000000, 40, 2, NULL, NULL, NULL, 0, 'ffb230d09a5ba22d', 'sent', '', NULL, 'claims-sent-03.csv', '9763fba5f8bf99db', 'cfb5154bdbaea95d6e1eb3a6cf50aff49e7ecf763e5cfdedb482bff9a652e97b', '', '214eaae36b3fd7aa', NULL, 'counted', false, true, '{"claims-sent-03.csv": "2203858:40:1780631940000000000:1798702875769282234"}', '[1, 0, 0]', '[0, 0, 0]', '{}');


--
-- Data for Name: finding_changes; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.finding_changes VALUES (1, '7190ee0ad910bc1d', 'closed', NULL, 1780372800000000);
INSERT INTO public.finding_changes VALUES (2, 'b7d27a15dac0321f', 'closed', NULL, 1780459200000000);
INSERT INTO public.finding_changes VALUES (3, '1bbae36909a973a7', 'healed', 5, 1780545600000000);
INSERT INTO public.finding_changes VALUES (4, 'f7b8d265c8476d28', 'healed', 5, 1780545600000000);
INSERT INTO public.finding_changes VALUES (5, 'e713cd1f73fd3be1', 'closed', NULL, 1780545600000000);
INSERT INTO public.finding_changes VALUES (6, 'eb559f3a741181d0', 'closed', NULL, 1780545600000000);
INSERT INTO public.finding_changes VALUES (7, 'ebdf245b21069e39', 'closed', NULL, 1780545600000000);
INSERT INTO public.finding_changes VALUES (8, '7d42feb82762d32e', 'closed', NULL, 1780545600000000);
INSERT INTO public.finding_changes VALUES (9, '0c87286e5106f331', 'closed', NULL, 1780545600000000);
INSERT INTO public.finding_changes VALUES (10, '0a25721740aedc5d', 'closed', NULL, 1780545600000000);
INSERT INTO public.finding_changes VALUES (11, 'c0eeca85f76ec66d', 'closed', NULL, 1780545600000000);
INSERT INTO public.finding_changes VALUES (12, '06d2aebb35837144', 'closed', NULL, 1780545600000000);
INSERT INTO public.finding_changes VALUES (13, '44e85fcad9fd09d0', 'healed', 9, 1780632000000000);
INSERT INTO public.finding_changes VALUES (14, 'bb5e0a5e0b7b1a01', 'healed', 9, 1780632000000000);


--
-- Data for Name: findings; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.findings VALUES ('5c0bbd3f2128032d', '9447218bbbc05995', 'missing', '12|3', '2026-06-01', '2026-06-01', '2026-06-01', 'open', NULL, '1.50', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780300800000000, 16777230, 2, 1780372800000000, 1, NULL, false);
INSERT INTO public.findings VALUES ('7190ee0ad910bc1d', '33b4fd29096cbde4', 'missing', 'CLOSED', '2026-06-01', '2026-06-01', '2026-06-01', 'closed', NULL, '20.00', NULL, NULL, NULL, NULL, NULL, NULL, 'operator', 'a test order', NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780304400000000, 16777222, 3, 1780372800000000, 1, 1780372800000000, true);
INSERT INTO public.findings VALUES ('82e12869df022252', '33b4fd29096cbde4', 'missing', 'LOST', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '40.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780390800000000, 67108870, 3, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('85ca9531458c81f1', '33b4fd29096cbde4', 'duplicate', 'DOUBLE', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '50.00', '100.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 2, NULL, 1780394400000000, 67108870, 4, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('b44e863e14cd6915', '33b4fd29096cbde4', 'no_key', 'sent178040160000000070.000000001', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '70.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780401600000000, 67108870, 6, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('3227937989659f8e', '9447218bbbc05995', 'unreadable', '12|5', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, NULL, NULL, NULL, NULL, 'sent', 'value "open?" is no amount. Check `value`, or cut the number out with `derive`', '5,2026-06-02 11:00,open?,12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1, NULL, 67108878, 3, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('f6005cc317a21bb7', '7f4cafd67a3b5fe9', 'value_mismatch', 'R-ONE﷐R-TWO', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '20.00', '15.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 1, NULL, 1780387200000000, 67108886, 4, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('46d7e22f07c44c46', '3874c96690ec3ee9', 'outdated', 'STALE', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '2.00', '2.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[{"field":"price","sent":"8","booked":"9"}]', NULL, NULL, NULL, NULL, 1, 1, NULL, 1780387200000000, 67108894, 2, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('b32e092fbcec5340', '1844aeeeb8b184cf', 'missing', 'REFUSED﷑20606', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '1.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780383720000000, 67108902, 7, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('ee8c2db805a8651c', '1844aeeeb8b184cf', 'field_mismatch', 'MOVED﷑20606', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '1.00', '1.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[{"field":"city","sent":"Ulm","booked":"Bonn"}]', NULL, NULL, NULL, NULL, 1, 1, NULL, 1780383600000000, 67108902, 4, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('a9e201256aa1a98e', '23f953efc22067b3', 'value_mismatch', 'LESS', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '30.00', '25.00', NULL, 'EUR', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 1, NULL, 1780387200000000, 67108924, 4, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('e36acca8510c76bd', '62207a9f816c2745', 'value_mismatch', 'LESS', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '30.00', '25.00', NULL, 'EUR', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 1, NULL, 1780387200000000, 67108932, 4, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('74932af6d078a1a7', '7d3312e80ca81eb6', 'value_mismatch', 'LESS', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '30.00', '25.00', NULL, 'EUR', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 1, NULL, 1780387200000000, 67108940, 4, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('b50c5e20a1b75432', 'ffb230d09a5ba22d', 'value_mismatch', 'LESS', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '30.00', '25.00', NULL, 'EUR', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 1, NULL, 1780387200000000, 67108948, 4, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('d06857da3618a6eb', '1844aeeeb8b184cf', 'stuck', 'STUCK﷑20606', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, NULL, '1.00', NULL, NULL, NULL, 'labels store->carrier has not sent L-2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 1, NULL, 1780383600000000, 67108911, 3, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('b7d27a15dac0321f', '9447218bbbc05995', 'unreadable', '12|6', '2026-06-02', '2026-06-02', '2026-06-02', 'closed', NULL, NULL, NULL, NULL, NULL, 'sent', 'value "closed?" is no amount. Check `value`, or cut the number out with `derive`', '6,2026-06-02 12:00,closed?,12', 'operator', 'no invoice', NULL, NULL, NULL, NULL, NULL, 0, 0, 1, NULL, 67108878, 4, 1780459200000000, 4, 1780459200000000, false);
INSERT INTO public.findings VALUES ('1bbae36909a973a7', '33b4fd29096cbde4', 'unexpected', 'WRONG', '2026-06-02', '2026-06-02', '2026-06-02', 'healed', NULL, NULL, '80.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, 1780405200000000, 67108879, 2, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('f7b8d265c8476d28', '33b4fd29096cbde4', 'missing', 'LATE', '2026-06-02', '2026-06-02', '2026-06-02', 'healed', NULL, '60.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780398000000000, 67108870, 5, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('77e78c9d25951a6a', '33b4fd29096cbde4', 'missing', 'CONFIRMED', '2026-06-03', '2026-06-03', '2026-06-03', 'open', NULL, '2.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780473660000000, 83886086, 3, 1780545600000000, 5, NULL, false);
INSERT INTO public.findings VALUES ('f4645ee1bceb7a7d', '33b4fd29096cbde4', 'missing', 'UNPROVEN', '2026-06-03', '2026-06-03', '2026-06-03', 'open', NULL, '3.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780473720000000, 83886086, 4, 1780545600000000, 5, NULL, false);
INSERT INTO public.findings VALUES ('e713cd1f73fd3be1', '23f953efc22067b3', 'reversed', 'RETURNED', '2026-06-02', '2026-06-02', '2026-06-03', 'closed', NULL, '20.00', NULL, NULL, 'EUR', NULL, NULL, NULL, 'operator', 'the account is closed', NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780387200000000, 67108924, 3, 1780545600000000, 5, 1780545600000000, false);
INSERT INTO public.findings VALUES ('112aafb7de3df705', '7f4cafd67a3b5fe9', 'value_mismatch', 'R-SHORT', '2026-06-02', '2026-06-02', '2026-06-02', 'open', NULL, '10.00', '4.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'accounting', '[{"by": "operator", "at": 1780545600000000, "text": "the rest is promised"}]', 1, 1, NULL, 1780387200000000, 67108886, 3, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('eb559f3a741181d0', '23f953efc22067b3', 'unexpected', 'UNSEEN', '2026-06-03', '2026-06-03', '2026-06-03', 'closed', NULL, NULL, '-7.00', NULL, 'EUR', NULL, NULL, NULL, 'operator', 'from before recon', NULL, NULL, NULL, NULL, NULL, 0, 0, NULL, 1780437600000000, 83886117, 5, 1780545600000000, 5, 1780545600000000, false);
INSERT INTO public.findings VALUES ('33dd3742ac308855', '23f953efc22067b3', 'reversed', 'DEBIT', '2026-06-02', '2026-06-02', '2026-06-03', 'open', NULL, '-40.00', NULL, NULL, 'EUR', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[{"by": "operator", "at": 1780545600000000, "text": "asked the partner"}]', 1, 0, NULL, 1780387200000000, 67108924, 5, 1780545600000000, 5, NULL, false);
INSERT INTO public.findings VALUES ('ebdf245b21069e39', '62207a9f816c2745', 'reversed', 'RETURNED', '2026-06-02', '2026-06-02', '2026-06-03', 'closed', NULL, '20.00', NULL, NULL, 'EUR', NULL, NULL, NULL, 'operator', 'the account is closed', NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780387200000000, 67108932, 3, 1780545600000000, 5, 1780545600000000, false);
INSERT INTO public.findings VALUES ('7d42feb82762d32e', '62207a9f816c2745', 'unexpected', 'UNSEEN', '2026-06-03', '2026-06-03', '2026-06-03', 'closed', NULL, NULL, '-7.00', NULL, 'EUR', NULL, NULL, NULL, 'operator', 'from before recon', NULL, NULL, NULL, NULL, NULL, 0, 0, NULL, 1780437600000000, 83886125, 8, 1780545600000000, 5, 1780545600000000, false);
INSERT INTO public.findings VALUES ('0c87286e5106f331', '7d3312e80ca81eb6', 'reversed', 'RETURNED', '2026-06-02', '2026-06-02', '2026-06-03', 'closed', NULL, '20.00', NULL, NULL, 'EUR', NULL, NULL, NULL, 'operator', 'the account is closed', NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780387200000000, 67108940, 3, 1780545600000000, 5, 1780545600000000, false);
INSERT INTO public.findings VALUES ('0a25721740aedc5d', '7d3312e80ca81eb6', 'unexpected', 'UNSEEN', '2026-06-03', '2026-06-03', '2026-06-03', 'closed', NULL, NULL, NULL, NULL, 'EUR', NULL, NULL, NULL, 'operator', 'from before recon', NULL, NULL, NULL, NULL, NULL, 0, 0, NULL, 1780437600000000, 83886133, 6, 1780545600000000, 5, 1780545600000000, false);
INSERT INTO public.findings VALUES ('e0ab6c888ef04349', '7d3312e80ca81eb6', 'reversed', 'DEBIT', '2026-06-02', '2026-06-02', '2026-06-03', 'open', NULL, '-40.00', NULL, NULL, 'EUR', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[{"by": "operator", "at": 1780545600000000, "text": "asked the partner"}]', 1, 0, NULL, 1780387200000000, 67108940, 5, 1780545600000000, 5, NULL, false);
INSERT INTO public.findings VALUES ('06d2aebb35837144', 'ffb230d09a5ba22d', 'unexpected', 'UNSEEN', '2026-06-03', '2026-06-03', '2026-06-03', 'closed', NULL, NULL, NULL, NULL, 'EUR', NULL, NULL, NULL, 'operator', 'from before recon', NULL, NULL, NULL, NULL, NULL, 0, 0, NULL, 1780437600000000, 83886141, 5, 1780545600000000, 5, 1780545600000000, false);
INSERT INTO public.findings VALUES ('283dd64163038ff1', '33b4fd29096cbde4', 'missing', 'RESENT', '2026-06-03', '2026-06-03', '2026-06-04', 'open', NULL, '1.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 0, NULL, 1780473600000000, 83886086, 2, 1780545600000000, 5, NULL, false);
INSERT INTO public.findings VALUES ('44e85fcad9fd09d0', '7f4cafd67a3b5fe9', 'unexpected', 'R-104', '2026-06-02', '2026-06-02', '2026-06-02', 'healed', NULL, NULL, '10.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, 1780387260000000, 67108895, 6, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('11497d5ba75e6e8a', '62207a9f816c2745', 'reversed', 'DEBIT', '2026-06-02', '2026-06-02', '2026-06-03', 'open', NULL, '-40.00', NULL, NULL, 'EUR', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[{"by": "operator", "at": 1780545600000000, "text": "asked the partner"}]', 1, 0, NULL, 1780387200000000, 67108932, 5, 1780545600000000, 5, NULL, false);
INSERT INTO public.findings VALUES ('c0eeca85f76ec66d', 'ffb230d09a5ba22d', 'reversed', 'RETURNED', '2026-06-02', '2026-06-02', '2026-06-03', 'closed', NULL, '20.00', NULL, NULL, 'EUR', NULL, NULL, NULL, 'operator', 'the account is closed', NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780387200000000, 67108948, 3, 1780545600000000, 5, 1780545600000000, false);
INSERT INTO public.findings VALUES ('5d0b8453b2b6ba5e', 'ffb230d09a5ba22d', 'reversed', 'DEBIT', '2026-06-02', '2026-06-02', '2026-06-03', 'open', NULL, '-40.00', NULL, NULL, 'EUR', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[{"by": "operator", "at": 1780545600000000, "text": "asked the partner"}]', 1, 0, NULL, 1780387200000000, 67108948, 5, 1780545600000000, 5, NULL, false);
INSERT INTO public.findings VALUES ('8ea677ae4c2b821c', '9447218bbbc05995', 'unreadable', NULL, '2026-06-04', '2026-06-04', '2026-06-04', 'open', NULL, NULL, NULL, NULL, NULL, 'booked', 'the file is gone, and was never read to its end: line 2 is not UTF-8 text. Set `encoding` to the file''s own, such as "cp1252" or "utf-16"', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1, NULL, 83886101, NULL, 1780632000000000, 9, NULL, false);
INSERT INTO public.findings VALUES ('bb5e0a5e0b7b1a01', '7f4cafd67a3b5fe9', 'missing', 'R-140', '2026-06-02', '2026-06-02', '2026-06-02', 'healed', NULL, '10.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780387200000000, 67108886, 6, 1780459200000000, 4, NULL, false);
INSERT INTO public.findings VALUES ('5656ff4af1c14fe0', '1844aeeeb8b184cf', 'missing', 'REUSED﷑20608', '2026-06-04', '2026-06-04', '2026-06-04', 'open', NULL, '2.00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, NULL, 1780563600000000, 150994966, 2, 1780632000000000, 9, NULL, false);
INSERT INTO public.findings VALUES ('0305ff4d05788a34', '9d00ba05f5a446ba', 'gap', NULL, '2026-06-04', '2026-06-04', '2026-06-04', 'open', NULL, NULL, NULL, NULL, NULL, 'booked', 'meters-booked* has no record on 2026-06-04, although it usually has 10 or more. Either that day''s log did not arrive, or the system was down. Deliver that day''s records', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, 1780632000000000, 9, NULL, false);


--
-- Data for Name: flow_days; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.flow_days VALUES ('1b343cde6d46a0f3', '2026-06-01', '2026-06-01', '2026-06-01', false, false, '[1, 1]', '[1, 1]');
INSERT INTO public.flow_days VALUES ('1b343cde6d46a0f3', '2026-06-03', '2026-06-03', '2026-06-03', false, false, '[]', '[]');
INSERT INTO public.flow_days VALUES ('1b343cde6d46a0f3', '2026-06-04', '2026-06-04', '2026-06-04', false, false, '[1, 0]', '[0, 0]');
INSERT INTO public.flow_days VALUES ('1b343cde6d46a0f3', '2026-06-05', '2026-06-05', '2026-06-05', false, false, '[]', '[]');
INSERT INTO public.flow_days VALUES ('1b343cde6d46a0f3', '2026-06-02', '2026-06-02', '2026-06-02', true, false, '[5, 3]', '[4, 3]');


--
-- Data for Name: gaps; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.gaps VALUES ('0305ff4d05788a34', '9d00ba05f5a446ba', 'empty_day', 'booked', '', '2026-06-04', '2026-06-04', 'meters-booked* has no record on 2026-06-04, although it usually has 10 or more. Either that day''s log did not arrive, or the system was down. Deliver that day''s records', '', NULL, NULL, NULL, 0);


--
-- Data for Name: identity; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.identity VALUES ('8dea8718647a461c80d9b3bcd0e9106c');


--
-- Data for Name: interfaces; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.interfaces VALUES ('33b4fd29096cbde4', 'orders', 'shop->erp', '6a68f31468d1256b', '2026-06-02', NULL, 1780632000000000, 1780632000000000, 1780624800000000, 4611686018427387904, 1, 1780386900000000, 1780560000000000, 1780560060000000);
INSERT INTO public.interfaces VALUES ('9447218bbbc05995', 'invoices', 'erp->tax', '3e75a98d48bdfeae', '2026-06-02', NULL, 1780632000000000, 1780459200000000, 1780452000000000, 4611686018427387904, 0, 1780300800000000, 1780560000000000, 1780560060000000);
INSERT INTO public.interfaces VALUES ('7f4cafd67a3b5fe9', 'payments', 'erp->bank', '53b89c1a77e479ac', '2026-06-02', NULL, 1780632000000000, 1780632000000000, 1780624800000000, 4611686018427387904, 0, 1780387200000000, 1780387200000000, 1780394400000000);
INSERT INTO public.interfaces VALUES ('3874c96690ec3ee9', 'stock', 'erp->shop', '86f71817364714f5', '2026-06-02', NULL, 1780632000000000, 1780632000000000, 1780624800000000, 4611686018427387904, 0, 1780300800000000, 1780387200000000, 1780387260000000);
INSERT INTO public.interfaces VALUES ('1844aeeeb8b184cf', 'parcels', 'erp->store', 'f88ad82a68fa9a52', '2026-06-02', NULL, 1780632000000000, 1780632000000000, 1780624800000000, 4611686018427387904, 0, 1780383600000000, 1780563600000000, 1780387200000000);
INSERT INTO public.interfaces VALUES ('0bbe9f69cb4e609e', 'labels', 'store->carrier', 'ebeb137f3369cb77', '2026-06-02', NULL, 1780632000000000, 1780632000000000, 1780624800000000, 4611686018427387904, 0, 1780394400000000, 1780394400000000, 1780394460000000);
INSERT INTO public.interfaces VALUES ('9d00ba05f5a446ba', 'meters', 'field->erp', '0a8e7df365229a5c', '2026-06-02', NULL, 1780632000000000, 1780632000000000, 1780624800000000, 4611686018427387904, 0, 1780387200000000, 1780599600000000, 1780513200000000);
INSERT INTO public.interfaces VALUES ('23f953efc22067b3', 'camt', 'erp->partner', 'c3631f4b1772f40b', '2026-06-02', NULL, 1780632000000000, 1780632000000000, 1780624800000000, 4611686018427387904, 0, 1780351200000000, 1780473600000000, 1780437600000000);
INSERT INTO public.interfaces VALUES ('62207a9f816c2745', 'mt940', 'erp->partner', '7257ed3599f448d6', '2026-06-02', NULL, 1780632000000000, 1780632000000000, 1780624800000000, 4611686018427387904, 0, 1780351200000000, 1780473600000000, 1780437600000000);
INSERT INTO public.interfaces VALUES ('7d3312e80ca81eb6', 'datev', 'erp->partner', '4eca685956474432', '2026-06-02', NULL, 1780632000000000, 1780632000000000, 1780624800000000, 4611686018427387904, 0, 1780351200000000, 1780473600000000, 1780437600000000);
INSERT INTO public.interfaces VALUES ('ffb230d09a5ba22d', 'edifact', 'erp->partner', '9307244b7368a40b', '2026-06-02', NULL, 1780632000000000, 1780632000000000, 1780624800000000, 4611686018427387904, 0, 1780351200000000, 1780473600000000, 1780437600000000);


--
-- Data for Name: polls; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: portions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.portions VALUES (50331656, 16777222, 16777216, 2, 0, 0, 0, 1780272000000000, 1780272000000000, '33b4fd29096cbde4', '68d22cc28ef4ac28', 'pruned', '33b4fd29096cbde4/sent/50331654.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 2}');
INSERT INTO public.portions VALUES (50331657, 16777223, 16777217, 1, 0, 0, 0, 1780272000000000, 1780272000000000, '33b4fd29096cbde4', '9763fba5f8bf99db', 'pruned', '33b4fd29096cbde4/booked/50331655.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331664, 16777230, 16777224, 1, 0, 0, 0, 1780300800000000, 1780300800000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/sent/50331662.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331668, 16777230, 16777224, 1, 0, 0, 0, 1780272000000000, 1780272000000000, '9447218bbbc05995', 'ffb3593e863494b8', 'pruned', '9447218bbbc05995/sent/50331666.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331667, 16777231, 16777225, 1, 0, 0, 0, 1780272000000000, 1780272000000000, '9447218bbbc05995', 'ffb3593e863494b8', 'pruned', '9447218bbbc05995/booked/50331665.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331678, 16777238, 16777232, 1, 0, 0, 0, 1780272000000000, 1780272000000000, '7f4cafd67a3b5fe9', '9763fba5f8bf99db', 'pruned', '7f4cafd67a3b5fe9/sent/50331676.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331677, 16777239, 16777233, 1, 0, 0, 0, 1780272000000000, 1780272000000000, '7f4cafd67a3b5fe9', '4f4a32324deb7828', 'pruned', '7f4cafd67a3b5fe9/booked/50331675.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331684, 16777246, 16777240, 2, 0, 0, 0, 1780300800000000, 1780300800000000, '3874c96690ec3ee9', '3f1656db59af43f4', 'current', '3874c96690ec3ee9/sent/50331682.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 2}');
INSERT INTO public.portions VALUES (50331681, 16777247, 16777241, 2, 0, 0, 0, 1780300860000000, 1780300860000000, '3874c96690ec3ee9', '3f1656db59af43f4', 'current', '3874c96690ec3ee9/booked/50331679.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 2}');
INSERT INTO public.portions VALUES (50331696, 16777254, 16777248, 2, 0, 0, 0, 1780272000000000, 1780272000000000, '1844aeeeb8b184cf', '02f2308bfbd53fec', 'pruned', '1844aeeeb8b184cf/sent/50331694.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 2}');
INSERT INTO public.portions VALUES (50331693, 16777255, 16777249, 1, 0, 0, 0, 1780272000000000, 1780272000000000, '1844aeeeb8b184cf', 'f7d67fd573c20d3d', 'pruned', '1844aeeeb8b184cf/booked/50331691.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331706, 16777262, 16777256, 1, 0, 0, 0, 1780272000000000, 1780272000000000, '0bbe9f69cb4e609e', 'd0fb1898582fa5e1', 'pruned', '0bbe9f69cb4e609e/sent/50331704.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331703, 16777263, 16777257, 1, 0, 0, 0, 1780272000000000, 1780272000000000, '0bbe9f69cb4e609e', '37102110fcfae082', 'pruned', '0bbe9f69cb4e609e/booked/50331701.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331716, 16777270, 16777264, 12, 0, 0, 0, 1780272000000000, 1780272000000000, '9d00ba05f5a446ba', '37102110fcfae082', 'pruned', '9d00ba05f5a446ba/sent/50331714.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 12}');
INSERT INTO public.portions VALUES (50331713, 16777271, 16777265, 12, 0, 0, 0, 1780272000000000, 1780272000000000, '9d00ba05f5a446ba', '37102110fcfae082', 'pruned', '9d00ba05f5a446ba/booked/50331711.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 12}');
INSERT INTO public.portions VALUES (50331726, 16777278, 16777272, 1, 0, 0, 0, 1780272000000000, 1780272000000000, '23f953efc22067b3', '9763fba5f8bf99db', 'pruned', '23f953efc22067b3/sent/50331724.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331723, 16777279, 16777273, 1, 0, 1, 0, 1780185600000000, 1780185600000000, '23f953efc22067b3', '46b3084532b9a4b4', 'pruned', '23f953efc22067b3/booked/50331721.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331736, 16777286, 16777280, 1, 0, 0, 0, 1780272000000000, 1780272000000000, '62207a9f816c2745', '9763fba5f8bf99db', 'pruned', '62207a9f816c2745/sent/50331734.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331733, 16777287, 16777281, 1, 0, 1, 0, 1780185600000000, 1780185600000000, '62207a9f816c2745', 'ae6f37f287397c9b', 'pruned', '62207a9f816c2745/booked/50331731.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331746, 16777294, 16777288, 1, 0, 0, 0, 1780272000000000, 1780272000000000, '7d3312e80ca81eb6', '9763fba5f8bf99db', 'pruned', '7d3312e80ca81eb6/sent/50331744.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331743, 16777295, 16777289, 1, 0, 1, 0, 1780185600000000, 1780185600000000, '7d3312e80ca81eb6', '4a0d6aac4860dab5', 'pruned', '7d3312e80ca81eb6/booked/50331741.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331756, 16777302, 16777296, 1, 0, 0, 0, 1780272000000000, 1780272000000000, 'ffb230d09a5ba22d', '9763fba5f8bf99db', 'pruned', 'ffb230d09a5ba22d/sent/50331754.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (50331753, 16777303, 16777297, 1, 0, 1, 0, 1780185600000000, 1780185600000000, 'ffb230d09a5ba22d', '50a0e592fcd72ace', 'pruned', 'ffb230d09a5ba22d/booked/50331751.parquet', '2026-06-01', '2026-06-01', '{"2026-06-01": 1}');
INSERT INTO public.portions VALUES (67108868, 67108870, 67108864, 5, 0, 0, 0, 1780387200000000, 1780401600000000, '33b4fd29096cbde4', '68d22cc28ef4ac28', 'current', '33b4fd29096cbde4/sent/67108866.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 5}');
INSERT INTO public.portions VALUES (67108869, 67108871, 67108865, 3, 0, 0, 0, 1780386900000000, 1780394460000000, '33b4fd29096cbde4', '9763fba5f8bf99db', 'current', '33b4fd29096cbde4/booked/67108867.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 3}');
INSERT INTO public.portions VALUES (67108876, 67108878, 67108872, 3, 2, 0, 0, 1780387200000000, 1780394400000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/sent/67108874.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 3}');
INSERT INTO public.portions VALUES (67108885, 67108887, 67108881, 1, 0, 0, 0, 1780387260000000, 1780387260000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/booked/67108883.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 1}');
INSERT INTO public.portions VALUES (67108884, 67108886, 67108880, 5, 0, 0, 0, 1780387200000000, 1780387200000000, '7f4cafd67a3b5fe9', '9763fba5f8bf99db', 'current', '7f4cafd67a3b5fe9/sent/67108882.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 5}');
INSERT INTO public.portions VALUES (67108893, 67108895, 67108889, 5, 0, 0, 0, 1780387260000000, 1780394400000000, '7f4cafd67a3b5fe9', '4f4a32324deb7828', 'current', '7f4cafd67a3b5fe9/booked/67108891.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 5}');
INSERT INTO public.portions VALUES (67108892, 67108894, 67108888, 2, 0, 0, 0, 1780387200000000, 1780387200000000, '3874c96690ec3ee9', '3f1656db59af43f4', 'current', '3874c96690ec3ee9/sent/67108890.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 2}');
INSERT INTO public.portions VALUES (67108901, 67108903, 67108897, 2, 0, 0, 0, 1780387260000000, 1780387260000000, '3874c96690ec3ee9', '3f1656db59af43f4', 'current', '3874c96690ec3ee9/booked/67108899.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 2}');
INSERT INTO public.portions VALUES (67108900, 67108902, 67108896, 7, 0, 0, 7, 1780383600000000, 1780383780000000, '1844aeeeb8b184cf', '02f2308bfbd53fec', 'current', '1844aeeeb8b184cf/sent/67108898.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 7}');
INSERT INTO public.portions VALUES (67108909, 67108911, 67108905, 4, 0, 0, 0, 1780387200000000, 1780387200000000, '1844aeeeb8b184cf', 'f7d67fd573c20d3d', 'current', '1844aeeeb8b184cf/booked/67108907.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 4}');
INSERT INTO public.portions VALUES (67108917, 67108919, 67108913, 3, 0, 0, 0, 1780394460000000, 1780394460000000, '0bbe9f69cb4e609e', '37102110fcfae082', 'current', '0bbe9f69cb4e609e/booked/67108915.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 3}');
INSERT INTO public.portions VALUES (67108914, 67108916, 67108910, 12, 0, 0, 0, 1780387200000000, 1780426800000000, '9d00ba05f5a446ba', '37102110fcfae082', 'current', '9d00ba05f5a446ba/sent/67108912.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 12}');
INSERT INTO public.portions VALUES (67108925, 67108927, 67108921, 12, 0, 0, 0, 1780387200000000, 1780426800000000, '9d00ba05f5a446ba', '37102110fcfae082', 'current', '9d00ba05f5a446ba/booked/67108923.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 12}');
INSERT INTO public.portions VALUES (67108922, 67108924, 67108918, 4, 0, 0, 0, 1780387200000000, 1780387200000000, '23f953efc22067b3', '9763fba5f8bf99db', 'current', '23f953efc22067b3/sent/67108920.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 4}');
INSERT INTO public.portions VALUES (67108933, 67108935, 67108929, 4, 0, 4, 0, 1780351200000000, 1780351200000000, '23f953efc22067b3', '46b3084532b9a4b4', 'current', '23f953efc22067b3/booked/67108931.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 4}');
INSERT INTO public.portions VALUES (67108930, 67108932, 67108926, 4, 0, 0, 0, 1780387200000000, 1780387200000000, '62207a9f816c2745', '9763fba5f8bf99db', 'current', '62207a9f816c2745/sent/67108928.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 4}');
INSERT INTO public.portions VALUES (67108941, 67108943, 67108937, 4, 0, 4, 0, 1780351200000000, 1780351200000000, '62207a9f816c2745', 'ae6f37f287397c9b', 'current', '62207a9f816c2745/booked/67108939.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 4}');
INSERT INTO public.portions VALUES (67108938, 67108940, 67108934, 4, 0, 0, 0, 1780387200000000, 1780387200000000, '7d3312e80ca81eb6', '9763fba5f8bf99db', 'current', '7d3312e80ca81eb6/sent/67108936.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 4}');
INSERT INTO public.portions VALUES (67108949, 67108951, 67108945, 4, 0, 4, 0, 1780351200000000, 1780351200000000, '7d3312e80ca81eb6', '4a0d6aac4860dab5', 'current', '7d3312e80ca81eb6/booked/67108947.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 4}');
INSERT INTO public.portions VALUES (67108946, 67108948, 67108942, 4, 0, 0, 0, 1780387200000000, 1780387200000000, 'ffb230d09a5ba22d', '9763fba5f8bf99db', 'current', 'ffb230d09a5ba22d/sent/67108944.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 4}');
INSERT INTO public.portions VALUES (67108957, 67108959, 67108953, 4, 0, 4, 0, 1780351200000000, 1780351200000000, 'ffb230d09a5ba22d', '50a0e592fcd72ace', 'current', 'ffb230d09a5ba22d/booked/67108955.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 4}');
INSERT INTO public.portions VALUES (67108877, 67108879, 67108873, 1, 0, 0, 0, 1780405200000000, 1780405200000000, '33b4fd29096cbde4', '9763fba5f8bf99db', 'withdrawn', '33b4fd29096cbde4/booked/67108875.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 1}');
INSERT INTO public.portions VALUES (83886084, 83886086, 83886080, 3, 0, 0, 0, 1780473600000000, 1780473720000000, '33b4fd29096cbde4', '68d22cc28ef4ac28', 'current', '33b4fd29096cbde4/sent/83886082.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 3}');
INSERT INTO public.portions VALUES (83886085, 83886087, 83886081, 1, 0, 0, 0, 1780470000000000, 1780470000000000, '33b4fd29096cbde4', '9763fba5f8bf99db', 'current', '33b4fd29096cbde4/booked/83886083.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 1}');
INSERT INTO public.portions VALUES (83886092, 83886094, 83886088, 1, 0, 0, 0, 1780473600000000, 1780473600000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/sent/83886090.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 1}');
INSERT INTO public.portions VALUES (83886093, 83886095, 83886089, 1, 0, 0, 0, 1780473660000000, 1780473660000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/booked/83886091.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 1}');
INSERT INTO public.portions VALUES (83886110, 83886112, 83886106, 12, 0, 0, 0, 1780473600000000, 1780513200000000, '9d00ba05f5a446ba', '37102110fcfae082', 'current', '9d00ba05f5a446ba/sent/83886108.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 12}');
INSERT INTO public.portions VALUES (83886107, 83886109, 83886103, 12, 0, 0, 0, 1780473600000000, 1780513200000000, '9d00ba05f5a446ba', '37102110fcfae082', 'current', '9d00ba05f5a446ba/booked/83886105.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 12}');
INSERT INTO public.portions VALUES (83886118, 83886120, 83886114, 1, 0, 0, 0, 1780473600000000, 1780473600000000, '23f953efc22067b3', '9763fba5f8bf99db', 'current', '23f953efc22067b3/sent/83886116.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 1}');
INSERT INTO public.portions VALUES (83886115, 83886117, 83886111, 4, 0, 4, 0, 1780437600000000, 1780437600000000, '23f953efc22067b3', '46b3084532b9a4b4', 'current', '23f953efc22067b3/booked/83886113.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 4}');
INSERT INTO public.portions VALUES (83886126, 83886128, 83886122, 1, 0, 0, 0, 1780473600000000, 1780473600000000, '62207a9f816c2745', '9763fba5f8bf99db', 'current', '62207a9f816c2745/sent/83886124.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 1}');
INSERT INTO public.portions VALUES (83886123, 83886125, 83886119, 4, 0, 4, 0, 1780437600000000, 1780437600000000, '62207a9f816c2745', 'ae6f37f287397c9b', 'current', '62207a9f816c2745/booked/83886121.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 4}');
INSERT INTO public.portions VALUES (83886134, 83886136, 83886130, 1, 0, 0, 0, 1780473600000000, 1780473600000000, '7d3312e80ca81eb6', '9763fba5f8bf99db', 'current', '7d3312e80ca81eb6/sent/83886132.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 1}');
INSERT INTO public.portions VALUES (83886131, 83886133, 83886127, 4, 0, 4, 0, 1780437600000000, 1780437600000000, '7d3312e80ca81eb6', '4a0d6aac4860dab5', 'current', '7d3312e80ca81eb6/booked/83886129.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 4}');
INSERT INTO public.portions VALUES (83886142, 83886144, 83886138, 1, 0, 0, 0, 1780473600000000, 1780473600000000, 'ffb230d09a5ba22d', '9763fba5f8bf99db', 'current', 'ffb230d09a5ba22d/sent/83886140.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 1}');
INSERT INTO public.portions VALUES (83886139, 83886141, 83886135, 4, 0, 4, 0, 1780437600000000, 1780437600000000, 'ffb230d09a5ba22d', '50a0e592fcd72ace', 'current', 'ffb230d09a5ba22d/booked/83886137.parquet', '2026-06-03', '2026-06-03', '{"2026-06-03": 4}');
INSERT INTO public.portions VALUES (150994948, 150994950, 150994944, 1, 0, 0, 0, 1780560000000000, 1780560000000000, '33b4fd29096cbde4', '68d22cc28ef4ac28', 'current', '33b4fd29096cbde4/sent/150994946.parquet', '2026-06-04', '2026-06-04', '{"2026-06-04": 1}');
INSERT INTO public.portions VALUES (150994949, 150994951, 150994945, 1, 0, 0, 0, 1780560060000000, 1780560060000000, '33b4fd29096cbde4', '9763fba5f8bf99db', 'current', '33b4fd29096cbde4/booked/150994947.parquet', '2026-06-04', '2026-06-04', '{"2026-06-04": 1}');
INSERT INTO public.portions VALUES (150994956, 150994958, 150994952, 1, 0, 0, 0, 1780560000000000, 1780560000000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/sent/150994954.parquet', '2026-06-04', '2026-06-04', '{"2026-06-04": 1}');
INSERT INTO public.portions VALUES (150994957, 150994959, 150994953, 1, 0, 0, 0, 1780560060000000, 1780560060000000, '9447218bbbc05995', 'ffb3593e863494b8', 'current', '9447218bbbc05995/booked/150994955.parquet', '2026-06-04', '2026-06-04', '{"2026-06-04": 1}');
INSERT INTO public.portions VALUES (150994964, 150994966, 150994960, 2, 0, 0, 2, 1780563600000000, 1780563660000000, '1844aeeeb8b184cf', '02f2308bfbd53fec', 'current', '1844aeeeb8b184cf/sent/150994962.parquet', '2026-06-04', '2026-06-04', '{"2026-06-04": 2}');
INSERT INTO public.portions VALUES (150994972, 16777262, 150994968, 3, 0, 0, 0, 1780394400000000, 1780394400000000, '0bbe9f69cb4e609e', 'd0fb1898582fa5e1', 'current', '0bbe9f69cb4e609e/sent/150994970.parquet', '2026-06-02', '2026-06-02', '{"2026-06-02": 3}');
INSERT INTO public.portions VALUES (150994982, 150994984, 150994978, 12, 0, 0, 0, 1780560000000000, 1780599600000000, '9d00ba05f5a446ba', '37102110fcfae082', 'current', '9d00ba05f5a446ba/sent/150994980.parquet', '2026-06-04', '2026-06-04', '{"2026-06-04": 12}');


--
-- Data for Name: queue; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.queue VALUES ('5c0bbd3f2128032d', '9447218bbbc05995', '12|3', '2026-06-01', '1.50', NULL, 'ok', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'silent_loss', 1, NULL, 1780300800000000, 1780300800000000, 1780308000000000, false, false, false, false);
INSERT INTO public.queue VALUES ('82e12869df022252', '33b4fd29096cbde4', 'LOST', '2026-06-02', '40.00', NULL, 'ok', '200', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'silent_loss', 1, 200, 1780390800000000, 1780390800000000, 1780398000000000, false, false, false, false);
INSERT INTO public.queue VALUES ('46d7e22f07c44c46', '3874c96690ec3ee9', 'STALE', '2026-06-02', '2.00', NULL, 'ok', NULL, NULL, NULL, NULL, NULL, 'STALE@1780387200000000', NULL, NULL, NULL, NULL, 'silent_loss', 1, NULL, 1780387200000000, 1780387200000000, 1780394400000000, false, false, false, false);
INSERT INTO public.queue VALUES ('b32e092fbcec5340', '1844aeeeb8b184cf', 'REFUSED﷑20606', '2026-06-02', '1.00', NULL, 'failed', '422', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'refused', 1, 422, 1780383720000000, 1780383720000000, 1780383720000000, false, false, false, false);
INSERT INTO public.queue VALUES ('77e78c9d25951a6a', '33b4fd29096cbde4', 'CONFIRMED', '2026-06-03', '2.00', NULL, 'failed', '504', NULL, NULL, 'second body', NULL, NULL, NULL, NULL, NULL, NULL, 'unknown', 1, 504, 1780473660000000, 1780473660000000, 1780473660000000, false, false, false, false);
INSERT INTO public.queue VALUES ('f4645ee1bceb7a7d', '33b4fd29096cbde4', 'UNPROVEN', '2026-06-03', '3.00', NULL, 'failed', '504', NULL, NULL, 'third body', NULL, NULL, NULL, NULL, NULL, NULL, 'unknown', 1, 504, 1780473720000000, 1780473720000000, 1780473720000000, false, false, false, false);
INSERT INTO public.queue VALUES ('283dd64163038ff1', '33b4fd29096cbde4', 'RESENT', '2026-06-03', '1.00', NULL, 'ok', '200', NULL, NULL, 'first body', NULL, NULL, NULL, NULL, NULL, NULL, 'silent_loss', 2, 200, 1780473600000000, 1780549200000000, 1780473600000000, true, false, false, false);
INSERT INTO public.queue VALUES ('5656ff4af1c14fe0', '1844aeeeb8b184cf', 'REUSED﷑20608', '2026-06-04', '2.00', NULL, 'ok', '200', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'silent_loss', 1, 200, 1780563600000000, 1780563600000000, 1780570800000000, false, false, false, false);


--
-- Data for Name: readings; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.readings VALUES (16777216, 16777222, 1, 1780372800000000, 89, '33b4fd29096cbde4', 'orders-sent-01.csv', '4c7a2a5723f8e9c6331c3ec85539fed339bb19c2b37b1cf3936334b3ee691e42', '68d22cc28ef4ac28', true);
INSERT INTO public.readings VALUES (16777217, 16777223, 1, 1780372800000000, 42, '33b4fd29096cbde4', 'orders-booked-01.csv', '5b06b61b6fc66d909ace10280de9da6e9cd762524a7c1473d39d5ab5ca86a178', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (16777224, 16777230, 1, 1780372800000000, 77, '9447218bbbc05995', 'invoices-sent-01.csv', '48682e60c86041766b924c348ffa8e3a837b0a23829ae19d7e49c0bfeb260bbc', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (16777225, 16777231, 1, 1780372800000000, 50, '9447218bbbc05995', 'invoices-booked-01.csv', '88a64cf35766d1661e206161fb491fd640d48fea3f79ca9a08844d842a4328e1', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (16777232, 16777238, 1, 1780372800000000, 40, '7f4cafd67a3b5fe9', 'payments-sent-01.csv', '5628a651ac2e17845e919d1bf7e34ec67a5ee9277d9526425d284aef27e0f550', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (16777233, 16777239, 1, 1780372800000000, 40, '7f4cafd67a3b5fe9', 'payments-booked-01.csv', '18f492a6ab424ce2d073909213c8754ca3d8c9d88e7c2a8502d60977d15c934f', '4f4a32324deb7828', true);
INSERT INTO public.readings VALUES (16777240, 16777246, 1, 1780372800000000, 75, '3874c96690ec3ee9', 'stock-sent-01.csv', '03a03433293444bc1d77411881f814ee76963a23dc745f2ef84def5b7880baae', '3f1656db59af43f4', true);
INSERT INTO public.readings VALUES (16777241, 16777247, 1, 1780372800000000, 75, '3874c96690ec3ee9', 'stock-booked-01.csv', 'ca5d18bd98df5527d867d4c3a1e4c556fb63799f73f79fd60629385bfa4e87f1', '3f1656db59af43f4', true);
INSERT INTO public.readings VALUES (16777248, 16777254, 1, 1780372800000000, 86, '1844aeeeb8b184cf', 'parcels-sent-01.csv', '59758f317c7f2cb4ac5de933f674c9d57247153e0886b31ed8c18d0fa6ba1eb7', '02f2308bfbd53fec', true);
INSERT INTO public.readings VALUES (16777249, 16777255, 1, 1780372800000000, 59, '1844aeeeb8b184cf', 'parcels-booked-01.csv', '6d698ab36789dcc14cafb5d4b3f39887a8d75b2a1ea90428493d5628f7206c23', 'f7d67fd573c20d3d', true);
INSERT INTO public.readings VALUES (16777256, 16777262, 1, 1780372800000000, 0, '0bbe9f69cb4e609e', 'query', '', 'd0fb1898582fa5e1', false);
INSERT INTO public.readings VALUES (16777257, 16777263, 1, 1780372800000000, 39, '0bbe9f69cb4e609e', 'labels-booked-01.csv', '83306d8214f6654b9c9552518a103fb2b81fcb0f690b16af18b0504585edb719', '37102110fcfae082', true);
INSERT INTO public.readings VALUES (16777264, 16777270, 1, 1780372800000000, 315, '9d00ba05f5a446ba', 'meters-sent-01.csv', '488cb903f179b3ddeb2e3bcdd4533060d8a70dd1b2c234c9cfa5cd99c1b82ce8', '37102110fcfae082', true);
INSERT INTO public.readings VALUES (16777265, 16777271, 1, 1780372800000000, 315, '9d00ba05f5a446ba', 'meters-booked-01.csv', '488cb903f179b3ddeb2e3bcdd4533060d8a70dd1b2c234c9cfa5cd99c1b82ce8', '37102110fcfae082', true);
INSERT INTO public.readings VALUES (16777272, 16777278, 1, 1780372800000000, 38, '23f953efc22067b3', 'claims-sent-01.csv', '00ecfbf5b600d55414ff54e4d51c008b491d8ffb5b4f436b6c567b90f786fe60', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (16777273, 16777279, 1, 1780372800000000, 328, '23f953efc22067b3', 'camt-01', 'b81d28b1cfc30b5b7d45c79a29bba9bf945441b35dacc5952a2a0a3023b6b300', '46b3084532b9a4b4', true);
INSERT INTO public.readings VALUES (16777280, 16777286, 1, 1780372800000000, 38, '62207a9f816c2745', 'claims-sent-01.csv', '00ecfbf5b600d55414ff54e4d51c008b491d8ffb5b4f436b6c567b90f786fe60', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (16777281, 16777287, 1, 1780372800000000, 82, '62207a9f816c2745', 'mt940-01', '3de82dcce7aafa6f12e2f55b4b4b232812246f21cb3c31b63452347061d59949', 'ae6f37f287397c9b', true);
INSERT INTO public.readings VALUES (16777288, 16777294, 1, 1780372800000000, 38, '7d3312e80ca81eb6', 'claims-sent-01.csv', '00ecfbf5b600d55414ff54e4d51c008b491d8ffb5b4f436b6c567b90f786fe60', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (16777289, 16777295, 1, 1780372800000000, 168, '7d3312e80ca81eb6', 'datev-01', '529e59ef280a2005f16e88c00fdce33c41139cbb1d36b6842273a10ce811cec7', '4a0d6aac4860dab5', true);
INSERT INTO public.readings VALUES (16777296, 16777302, 1, 1780372800000000, 38, 'ffb230d09a5ba22d', 'claims-sent-01.csv', '00ecfbf5b600d55414ff54e4d51c008b491d8ffb5b4f436b6c567b90f786fe60', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (16777297, 16777303, 1, 1780372800000000, 126, 'ffb230d09a5ba22d', 'edifact-01', 'cf7f4001504a9763070b99497455c5940239caf6460c19687941e10bc1e7e987', '50a0e592fcd72ace', true);
INSERT INTO public.readings VALUES (67108864, 67108870, 4, 1780459200000000, 179, '33b4fd29096cbde4', 'orders-sent-02.csv', 'f07193763f66b103017c4738dd56a79fa7dc75cc0063ff9bab0876774797f9c0', '68d22cc28ef4ac28', true);
INSERT INTO public.readings VALUES (67108865, 67108871, 4, 1780459200000000, 100, '33b4fd29096cbde4', 'orders-booked-02.csv', 'c5808aa994ee8b346df67c1dc1f3de919877060f2f8cb28ce595daf20fad50d5', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (67108873, 67108879, 4, 1780459200000000, 41, '33b4fd29096cbde4', 'orders-booked-wrong.csv', 'f6cde2af00bfea8073b0e4c7ee1f4a52470fdf063246f9892f606ed0f0fbca5b', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (67108872, 67108878, 4, 1780459200000000, 105, '9447218bbbc05995', 'invoices-sent-02.csv', '3970675f65a3fa5917538ef8717a6e2ccc781a6ae8a6dcd29add15d83caec212', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (67108881, 67108887, 4, 1780459200000000, 47, '9447218bbbc05995', 'invoices-booked-02.csv', '0dde8b6a2782dcbdce642a712cc6456543baf6fc2d122725a35983fa90f97182', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (67108880, 67108886, 4, 1780459200000000, 150, '7f4cafd67a3b5fe9', 'payments-sent-02.csv', '689cbee4f8324b477dda341451f73c89935080c8d067d5a3e0750c0386ce28dc', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (67108889, 67108895, 4, 1780459200000000, 156, '7f4cafd67a3b5fe9', 'payments-booked-02.csv', 'b1f9400073d312d6c491ab39dab6413fdd66ecc682c7d1096f93bcf0c0fc7f1a', '4f4a32324deb7828', true);
INSERT INTO public.readings VALUES (67108888, 67108894, 4, 1780459200000000, 75, '3874c96690ec3ee9', 'stock-sent-02.csv', '47700f2e93e204ca031269c36d2b2d75946cd0ab97625a07e560e9eba192d13a', '3f1656db59af43f4', true);
INSERT INTO public.readings VALUES (67108897, 67108903, 4, 1780459200000000, 75, '3874c96690ec3ee9', 'stock-booked-02.csv', '5acb9ec51828515b4baaaac17d2d9ef80513bf31da058a92b104c7724880cf6b', '3f1656db59af43f4', true);
INSERT INTO public.readings VALUES (67108896, 67108902, 4, 1780459200000000, 246, '1844aeeeb8b184cf', 'parcels-sent-02.csv', 'f21f6f8d285af6c7e79f6eae3919585504306f68959deef47e938da770153f9e', '02f2308bfbd53fec', true);
INSERT INTO public.readings VALUES (67108905, 67108911, 4, 1780459200000000, 161, '1844aeeeb8b184cf', 'parcels-booked-02.csv', 'c1ee30754fbe1ee4549ef9f2ead18af003b390aec602f4e80672d249d88a9ec2', 'f7d67fd573c20d3d', true);
INSERT INTO public.readings VALUES (67108904, 16777262, 4, 1780459200000000, 0, '0bbe9f69cb4e609e', 'query', '', 'd0fb1898582fa5e1', false);
INSERT INTO public.readings VALUES (67108913, 67108919, 4, 1780459200000000, 81, '0bbe9f69cb4e609e', 'labels-booked-02.csv', 'fe1c50d9a546bb4828b0e546849bd82244f8928c7956c53db6538db384781b83', '37102110fcfae082', true);
INSERT INTO public.readings VALUES (67108910, 67108916, 4, 1780459200000000, 315, '9d00ba05f5a446ba', 'meters-sent-02.csv', '701bb71370c1fb8110d510a8641ff85f7859e31c41f2d38e49a1d98efe371f28', '37102110fcfae082', true);
INSERT INTO public.readings VALUES (67108921, 67108927, 4, 1780459200000000, 315, '9d00ba05f5a446ba', 'meters-booked-02.csv', '701bb71370c1fb8110d510a8641ff85f7859e31c41f2d38e49a1d98efe371f28', '37102110fcfae082', true);
INSERT INTO public.readings VALUES (67108918, 67108924, 4, 1780459200000000, 121, '23f953efc22067b3', 'claims-sent-02.csv', '78a763c537fe6b57c418c05b4dcb7c047f7a5e56fe7f4eb657c4b4bf0566f05e', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (67108929, 67108935, 4, 1780459200000000, 1133, '23f953efc22067b3', 'camt-02', 'dd672face5a5ce565a23f5784f07cc47da63c266bc328688d649ca761493d8f4', '46b3084532b9a4b4', true);
INSERT INTO public.readings VALUES (67108926, 67108932, 4, 1780459200000000, 121, '62207a9f816c2745', 'claims-sent-02.csv', '78a763c537fe6b57c418c05b4dcb7c047f7a5e56fe7f4eb657c4b4bf0566f05e', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (67108937, 67108943, 4, 1780459200000000, 158, '62207a9f816c2745', 'mt940-02', 'ab4905a83c30dbca3b714cc164b674cb48be18ab2e630170c2b80a32862d48f2', 'ae6f37f287397c9b', true);
INSERT INTO public.readings VALUES (67108934, 67108940, 4, 1780459200000000, 121, '7d3312e80ca81eb6', 'claims-sent-02.csv', '78a763c537fe6b57c418c05b4dcb7c047f7a5e56fe7f4eb657c4b4bf0566f05e', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (67108945, 67108951, 4, 1780459200000000, 238, '7d3312e80ca81eb6', 'datev-02', '086a3d8d211dcda099f5dece7a037533da56328430925554b783e67b84553feb', '4a0d6aac4860dab5', true);
INSERT INTO public.readings VALUES (67108942, 67108948, 4, 1780459200000000, 121, 'ffb230d09a5ba22d', 'claims-sent-02.csv', '78a763c537fe6b57c418c05b4dcb7c047f7a5e56fe7f4eb657c4b4bf0566f05e', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (67108953, 67108959, 4, 1780459200000000, 395, 'ffb230d09a5ba22d', 'edifact-02', '5ad5d7792feae3422693518e23ee65d42d4cda956013e72ff29d4b9670ae5d2d', '50a0e592fcd72ace', true);
INSERT INTO public.readings VALUES (83886080, 83886086, 5, 1780545600000000, 154, '33b4fd29096cbde4', 'orders-sent-03.csv', '91f7068fb6b9174714b2c13456e08c06a0dd1d7d7719e62d0ae85d785aaa3226', '68d22cc28ef4ac28', true);
INSERT INTO public.readings VALUES (83886081, 83886087, 5, 1780545600000000, 40, '33b4fd29096cbde4', 'orders-booked-03.csv', '1f706d26ed94e66181b55c446a0de94045d501d2628341ff18cf0b5798b72fab', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (83886088, 83886094, 5, 1780545600000000, 47, '9447218bbbc05995', 'invoices-sent-03.csv', '871f6ad98a54418d86c7efe2a75079d935b7268a32f575ad351c20fea6378ccb', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (83886089, 83886095, 5, 1780545600000000, 47, '9447218bbbc05995', 'invoices-booked-03.csv', '3491a2bc0f948729a2a23719c6912d44cf537f9a66e9b9f9070797bb1fb96485', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (83886096, 16777262, 5, 1780545600000000, 0, '0bbe9f69cb4e609e', 'query', '', 'd0fb1898582fa5e1', false);
INSERT INTO public.readings VALUES (83886106, 83886112, 5, 1780545600000000, 315, '9d00ba05f5a446ba', 'meters-sent-03.csv', 'eae0ad6a41983cb5648e14fe1f291d463d0159d567b7a4c8cfbbfa1dd82e130a', '37102110fcfae082', true);
INSERT INTO public.readings VALUES (83886103, 83886109, 5, 1780545600000000, 315, '9d00ba05f5a446ba', 'meters-booked-03.csv', 'eae0ad6a41983cb5648e14fe1f291d463d0159d567b7a4c8cfbbfa1dd82e130a', '37102110fcfae082', true);
INSERT INTO public.readings VALUES (83886114, 83886120, 5, 1780545600000000, 40, '23f953efc22067b3', 'claims-sent-03.csv', 'cfb5154bdbaea95d6e1eb3a6cf50aff49e7ecf763e5cfdedb482bff9a652e97b', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (83886111, 83886117, 5, 1780545600000000, 1133, '23f953efc22067b3', 'camt-03', '744075c907958fbbb4bc041fa2352e34a06791742fe707825565abbabfc3f6db', '46b3084532b9a4b4', true);
INSERT INTO public.readings VALUES (83886122, 83886128, 5, 1780545600000000, 40, '62207a9f816c2745', 'claims-sent-03.csv', 'cfb5154bdbaea95d6e1eb3a6cf50aff49e7ecf763e5cfdedb482bff9a652e97b', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (83886119, 83886125, 5, 1780545600000000, 162, '62207a9f816c2745', 'mt940-03', '8901423e33d86364d039fae9f96e01185fe66b17b91bc004b94475e0b51e3be2', 'ae6f37f287397c9b', true);
INSERT INTO public.readings VALUES (83886130, 83886136, 5, 1780545600000000, 40, '7d3312e80ca81eb6', 'claims-sent-03.csv', 'cfb5154bdbaea95d6e1eb3a6cf50aff49e7ecf763e5cfdedb482bff9a652e97b', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (83886127, 83886133, 5, 1780545600000000, 239, '7d3312e80ca81eb6', 'datev-03', '46e944fe0797f9136855b0a4e35f448ef9ed1323802744df920691222b89bc4e', '4a0d6aac4860dab5', true);
INSERT INTO public.readings VALUES (83886138, 83886144, 5, 1780545600000000, 40, 'ffb230d09a5ba22d', 'claims-sent-03.csv', 'cfb5154bdbaea95d6e1eb3a6cf50aff49e7ecf763e5cfdedb482bff9a652e97b', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (83886135, 83886141, 5, 1780545600000000, 396, 'ffb230d09a5ba22d', 'edifact-03', '8dc886bccca8446327b303a7442122a9111beb5029f5ebb161b91d193b350330', '50a0e592fcd72ace', true);
INSERT INTO public.readings VALUES (150994944, 150994950, 9, 1780632000000000, 57, '33b4fd29096cbde4', 'orders-sent-04.csv', '75de66fb3ca6576005d40b16dc7d8998510bf594833f86fd714020e6fad459f5', '68d22cc28ef4ac28', true);
INSERT INTO public.readings VALUES (150994945, 150994951, 9, 1780632000000000, 42, '33b4fd29096cbde4', 'orders-booked-04.csv', '30c78a665668fe9c8c3467c888044a19cbb7109e0adb99278d3238ef1b0080dc', '9763fba5f8bf99db', true);
INSERT INTO public.readings VALUES (150994952, 150994958, 9, 1780632000000000, 47, '9447218bbbc05995', 'invoices-sent-04.csv', 'd8e8f88c967f99a010d4073b7093881605ece66a1e0942b3afdd357d3e732924', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (150994953, 150994959, 9, 1780632000000000, 47, '9447218bbbc05995', 'invoices-booked-04.csv', '108a2ac70a07ceee7bbe2cc8d1236c3d81e0cfc721e56e03277ed3516e21bc15', 'ffb3593e863494b8', true);
INSERT INTO public.readings VALUES (150994960, 150994966, 9, 1780632000000000, 89, '1844aeeeb8b184cf', 'parcels-sent-04.csv', 'b9797de0862e2dbaea989117c7d17d22f397a6c4cdffec1c3fa1d5b2453bc116', '02f2308bfbd53fec', true);
INSERT INTO public.readings VALUES (150994961, 150994965, 9, 1780632000000000, 26, '1844aeeeb8b184cf', 'parcels-booked-04.csv', '4993771a342866cdcf094b413ac4cf769674e26ec552ca2e6c013c589bbb11b4', 'f7d67fd573c20d3d', true);
INSERT INTO public.readings VALUES (150994967, 150994971, 9, 1780632000000000, 15, '0bbe9f69cb4e609e', 'labels-booked-04.csv', '197d6eef3dfcb41599e081e8beef989535ffcaf3c0cb9cf0b3033d8a1e66f18b', '37102110fcfae082', true);
INSERT INTO public.readings VALUES (150994968, 16777262, 9, 1780632000000000, 0, '0bbe9f69cb4e609e', 'query', '', 'd0fb1898582fa5e1', false);
INSERT INTO public.readings VALUES (150994978, 150994984, 9, 1780632000000000, 315, '9d00ba05f5a446ba', 'meters-sent-04.csv', 'c4d10d6b2f99770aa4dcc6646a9862237c0cfc041c12540f8d3ecbc94b7dda13', '37102110fcfae082', true);
INSERT INTO public.readings VALUES (150994973, 150994977, 9, 1780632000000000, 15, '9d00ba05f5a446ba', 'meters-booked-04.csv', '197d6eef3dfcb41599e081e8beef989535ffcaf3c0cb9cf0b3033d8a1e66f18b', '37102110fcfae082', true);


--
-- Data for Name: recon_version; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.recon_version VALUES ('0010');


--
-- Data for Name: resends; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.resends VALUES (1, '33b4fd29096cbde4', 'RESENT', NULL, NULL, NULL, 6, 1780549200000000, 200);


--
-- Data for Name: restatements; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.restatements VALUES (1, '33b4fd29096cbde4', '2026-06-02', 5, 1780545600000000, '{"sent": 5, "booked": 4, "difference": 1, "attempts": 5, "sent_value": "250.25", "booked_value": "210.25", "value_difference": "40.00", "currency": null, "missing": 2, "duplicate": 1, "unexpected": 1, "reversed": 0, "value_mismatch": 0, "key_conflict": 0, "no_key": 1, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}', '{"sent": 5, "booked": 4, "difference": 1, "attempts": 5, "sent_value": "250.25", "booked_value": "190.25", "value_difference": "60.00", "currency": null, "missing": 1, "duplicate": 1, "unexpected": 0, "reversed": 0, "value_mismatch": 0, "key_conflict": 0, "no_key": 1, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}');
INSERT INTO public.restatements VALUES (2, '23f953efc22067b3', '2026-06-02', 5, 1780545600000000, '{"sent": 4, "booked": 4, "difference": 0, "attempts": 4, "sent_value": "20.00", "booked_value": "15.00", "value_difference": "5.00", "currency": "EUR", "missing": 0, "duplicate": 0, "unexpected": 0, "reversed": 0, "value_mismatch": 1, "key_conflict": 0, "no_key": 0, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}', '{"sent": 4, "booked": 2, "difference": 2, "attempts": 4, "sent_value": "20.00", "booked_value": "35.00", "value_difference": "-15.00", "currency": "EUR", "missing": 0, "duplicate": 0, "unexpected": 0, "reversed": 2, "value_mismatch": 1, "key_conflict": 0, "no_key": 0, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}');
INSERT INTO public.restatements VALUES (3, '62207a9f816c2745', '2026-06-02', 5, 1780545600000000, '{"sent": 4, "booked": 4, "difference": 0, "attempts": 4, "sent_value": "20.00", "booked_value": "15.00", "value_difference": "5.00", "currency": "EUR", "missing": 0, "duplicate": 0, "unexpected": 0, "reversed": 0, "value_mismatch": 1, "key_conflict": 0, "no_key": 0, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}', '{"sent": 4, "booked": 2, "difference": 2, "attempts": 4, "sent_value": "20.00", "booked_value": "35.00", "value_difference": "-15.00", "currency": "EUR", "missing": 0, "duplicate": 0, "unexpected": 0, "reversed": 2, "value_mismatch": 1, "key_conflict": 0, "no_key": 0, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}');
INSERT INTO public.restatements VALUES (4, '7d3312e80ca81eb6', '2026-06-02', 5, 1780545600000000, '{"sent": 4, "booked": 4, "difference": 0, "attempts": 4, "sent_value": "20.00", "booked_value": "15.00", "value_difference": "5.00", "currency": "EUR", "missing": 0, "duplicate": 0, "unexpected": 0, "reversed": 0, "value_mismatch": 1, "key_conflict": 0, "no_key": 0, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}', '{"sent": 4, "booked": 2, "difference": 2, "attempts": 4, "sent_value": "20.00", "booked_value": "35.00", "value_difference": "-15.00", "currency": "EUR", "missing": 0, "duplicate": 0, "unexpected": 0, "reversed": 2, "value_mismatch": 1, "key_conflict": 0, "no_key": 0, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}');
INSERT INTO public.restatements VALUES (5, 'ffb230d09a5ba22d', '2026-06-02', 5, 1780545600000000, '{"sent": 4, "booked": 4, "difference": 0, "attempts": 4, "sent_value": "20.00", "booked_value": "15.00", "value_difference": "5.00", "currency": "EUR", "missing": 0, "duplicate": 0, "unexpected": 0, "reversed": 0, "value_mismatch": 1, "key_conflict": 0, "no_key": 0, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}', '{"sent": 4, "booked": 2, "difference": 2, "attempts": 4, "sent_value": "20.00", "booked_value": "35.00", "value_difference": "-15.00", "currency": "EUR", "missing": 0, "duplicate": 0, "unexpected": 0, "reversed": 2, "value_mismatch": 1, "key_conflict": 0, "no_key": 0, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}');
INSERT INTO public.restatements VALUES (6, '33b4fd29096cbde4', '2026-06-03', 8, 1780549200000000, '{"sent": 3, "booked": 0, "difference": 3, "attempts": 3, "sent_value": "6.00", "booked_value": "0.00", "value_difference": "6.00", "currency": null, "missing": 3, "duplicate": 0, "unexpected": 0, "reversed": 0, "value_mismatch": 0, "key_conflict": 0, "no_key": 0, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}', '{"sent": 3, "booked": 0, "difference": 3, "attempts": 4, "sent_value": "6.00", "booked_value": "0.00", "value_difference": "6.00", "currency": null, "missing": 3, "duplicate": 0, "unexpected": 0, "reversed": 0, "value_mismatch": 0, "key_conflict": 0, "no_key": 0, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}');
INSERT INTO public.restatements VALUES (7, '7f4cafd67a3b5fe9', '2026-06-02', 9, 1780632000000000, '{"sent": 5, "booked": 5, "difference": 0, "attempts": 5, "sent_value": "50.00", "booked_value": "39.00", "value_difference": "11.00", "currency": null, "missing": 1, "duplicate": 0, "unexpected": 1, "reversed": 0, "value_mismatch": 2, "key_conflict": 0, "no_key": 0, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}', '{"sent": 5, "booked": 5, "difference": 0, "attempts": 5, "sent_value": "50.00", "booked_value": "39.00", "value_difference": "11.00", "currency": null, "missing": 0, "duplicate": 0, "unexpected": 0, "reversed": 0, "value_mismatch": 2, "key_conflict": 0, "no_key": 0, "pending": 0, "field_mismatch": 0, "outdated": 0, "stuck": 0}');


--
-- Data for Name: runs; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.runs VALUES (4, 'run', 'finished', NULL, NULL, NULL, 'operator', 'example', 'c77a178d491f55e6d44552bc5a6fafbf7f43f78a69adaa4c0fd2b949696a8ee2', 'orders shop->erp: 3 days, 7 sent, 5 booked
  2026-06-02 difference: 2 missing (LATE, LOST), 1 duplicate (DOUBLE), 1 unexpected (WRONG), 1 no_key (orders-sent-02.csv:6)
  alert oldest_open: A record that was first sent at 2026-06-02T11:00:00+02:00 is still not booked
  alert clock_skew: The receiver''s clock is about 5m behind the sender''s (300 s; records booked before they were sent: 1)
invoices erp->tax: 3 days, 3 sent, 2 booked
  sent: 2 of 3 lines unreadable in invoices-sent*
    2 × value is no amount. Check `value`, or cut the number out with `derive`
  incomplete: 2026-06-02
  2026-06-01 difference: 1 missing (12|3)
  2026-06-02 incomplete: 2 unreadable (invoices-sent-02.csv:3, invoices-sent-02.csv:4)
  alert oldest_open: A record that was first sent at 2026-06-01T10:00:00+02:00 is still not booked
payments erp->bank: 3 days, 6 sent, 6 booked
  2026-06-02 difference: 1 missing (R-140), 1 unexpected (R-104), 2 value_mismatch (R-ONE + R-TWO, R-SHORT)
  alert oldest_open: A record that was first sent at 2026-06-02T10:00:00+02:00 is still not booked
stock erp->shop: 3 days, 4 sent, 3 booked
  2026-06-02 difference: 1 outdated (STALE)
  alert oldest_open: A record that was first sent at 2026-06-02T10:00:00+02:00 is still not booked
parcels erp->store: 3 days, 6 sent, 5 booked
  2026-06-02 difference: 1 missing (REFUSED), 1 field_mismatch (MOVED), 1 stuck (STUCK)
  alert oldest_open: A record that was first sent at 2026-06-02T09:02:00+02:00 is still not booked
labels store->carrier: 3 days, 4 sent, 4 booked
meters field->erp: 3 days, 24 sent, 24 booked
camt erp->partner: 3 days, 5 sent, 5 booked
  2026-06-02 difference: 1 value_mismatch (LESS)
mt940 erp->partner: 3 days, 5 sent, 5 booked
  2026-06-02 difference: 1 value_mismatch (LESS)
datev erp->partner: 3 days, 5 sent, 5 booked
  2026-06-02 difference: 1 value_mismatch (LESS)
edifact erp->partner: 3 days, 5 sent, 5 booked
  2026-06-02 difference: 1 value_mismatch (LESS)
Not everything could be checked.
Report: /tmp/recon-_zl4aq7n/postgresql/out/index.html
', 'runs/000004.html', 1780459200000000, 1780459200000000, 1780459200000000, 3, 20038, true);
INSERT INTO public.runs VALUES (1, 'run', 'finished', NULL, NULL, NULL, 'operator', 'example', 'c77a178d491f55e6d44552bc5a6fafbf7f43f78a69adaa4c0fd2b949696a8ee2', 'orders shop->erp: 2 days, 2 sent, 1 booked
  2026-06-01 difference: 1 missing (CLOSED)
  alert oldest_open: A record that was first sent at 2026-06-01T11:00:00+02:00 is still not booked
invoices erp->tax: 2 days, 2 sent, 1 booked
  2026-06-01 difference: 1 missing (12|3)
  alert oldest_open: A record that was first sent at 2026-06-01T10:00:00+02:00 is still not booked
payments erp->bank: 2 days, 1 sent, 1 booked
stock erp->shop: 2 days, 2 sent, 2 booked
parcels erp->store: 2 days, 1 sent, 1 booked
labels store->carrier: 2 days, 1 sent, 1 booked
meters field->erp: 2 days, 12 sent, 12 booked
camt erp->partner: 2 days, 1 sent, 1 booked
mt940 erp->partner: 2 days, 1 sent, 1 booked
datev erp->partner: 2 days, 1 sent, 1 booked
edifact erp->partner: 2 days, 1 sent, 1 booked
Action needed.
Report: /tmp/recon-_zl4aq7n/postgresql/out/index.html
', 'runs/000001.html', 1780372800000000, 1780372800000000, 1780372800000000, 1, 20038, true);
INSERT INTO public.runs VALUES (2, 'notify', 'finished', NULL, NULL, NULL, 'operator', 'example', 'c77a178d491f55e6d44552bc5a6fafbf7f43f78a69adaa4c0fd2b949696a8ee2', 'sent to chat: recon: Action needed: 4 new alerts
sent to json: recon: Action needed: 4 new alerts
', NULL, 1780372800000000, 1780372800000000, 1780372800000000, 0, 20038, false);
INSERT INTO public.runs VALUES (3, 'prune', 'finished', NULL, NULL, NULL, 'operator', 'example', 'c77a178d491f55e6d44552bc5a6fafbf7f43f78a69adaa4c0fd2b949696a8ee2', 'orders shop->erp: removed 3 events before 2026-06-02.
invoices erp->tax: removed 2 events before 2026-06-02.
payments erp->bank: removed 2 events before 2026-06-02.
stock erp->shop: removed 0 events before 2026-06-02.
parcels erp->store: removed 3 events before 2026-06-02.
labels store->carrier: removed 2 events before 2026-06-02.
meters field->erp: removed 24 events before 2026-06-02.
camt erp->partner: removed 2 events before 2026-06-02.
mt940 erp->partner: removed 2 events before 2026-06-02.
datev erp->partner: removed 2 events before 2026-06-02.
edifact erp->partner: removed 2 events before 2026-06-02.
Removed 0 reports.
', NULL, 1780372800000000, 1780372800000000, 1780372800000000, 0, 20038, false);
INSERT INTO public.runs VALUES (9, 'run', 'finished', NULL, NULL, NULL, 'operator', 'example', 'c77a178d491f55e6d44552bc5a6fafbf7f43f78a69adaa4c0fd2b949696a8ee2', 'orders shop->erp: 5 days, 11 sent, 6 booked
  2026-06-02 difference: 1 missing (LOST), 1 duplicate (DOUBLE), 1 no_key (orders-sent-02.csv:6)
  2026-06-03 difference: 3 missing (CONFIRMED, RESENT, …)
  alert oldest_open: A record that was first sent at 2026-06-02T11:00:00+02:00 is still not booked
invoices erp->tax: 5 days, 5 sent, 4 booked
  booked FAILED: invoices-booked-broken.csv is gone, and was never read to its end (line 2 is not UTF-8 text. Set `encoding` to the file''s own, such as "cp1252" or "utf-16"). Put it back, or give it up: recon close 8ea677ae4c2b821c --reason ...
  incomplete: 4 days from 2026-06-02 to 2026-06-05
  2026-06-01 difference: 1 missing (12|3)
  2026-06-02 incomplete: 1 unreadable (invoices-sent-02.csv:3)
  2026-06-04 incomplete: 1 unreadable (invoices-booked-broken.csv)
  alert oldest_open: A record that was first sent at 2026-06-01T10:00:00+02:00 is still not booked
payments erp->bank: 5 days, 6 sent, 6 booked
  2026-06-02 difference: 2 value_mismatch (R-ONE + R-TWO, R-SHORT)
stock erp->shop: 5 days, 4 sent, 3 booked
  2026-06-02 difference: 1 outdated (STALE)
  alert oldest_open: A record that was first sent at 2026-06-02T10:00:00+02:00 is still not booked
parcels erp->store: 5 days, 7 sent, 5 booked
  2026-06-02 difference: 1 missing (REFUSED), 1 field_mismatch (MOVED), 1 stuck (STUCK)
  2026-06-04 difference: 1 missing (REUSED)
  alert oldest_open: A record that was first sent at 2026-06-02T09:02:00+02:00 is still not booked
labels store->carrier: 5 days, 4 sent, 4 booked
meters field->erp: 5 days, 48 sent, 36 booked, 12 pending
  booked GAP: meters-booked* has no record on 2026-06-04, although it usually has 10 or more. Either that day''s log did not arrive, or the system was down. Deliver that day''s records. If that is all there was: recon close 0305ff4d05788a34 --reason ...
  incomplete: 2026-06-04
camt erp->partner: 5 days, 6 sent, 4 booked
  2026-06-02 difference: 1 reversed (DEBIT), 1 value_mismatch (LESS)
mt940 erp->partner: 5 days, 6 sent, 4 booked
  2026-06-02 difference: 1 reversed (DEBIT), 1 value_mismatch (LESS)
datev erp->partner: 5 days, 6 sent, 4 booked
  2026-06-02 difference: 1 reversed (DEBIT), 1 value_mismatch (LESS)
edifact erp->partner: 5 days, 6 sent, 4 booked
  2026-06-02 difference: 1 reversed (DEBIT), 1 value_mismatch (LESS)
Not everything could be checked.
Report: /tmp/recon-_zl4aq7n/postgresql/out/index.html
', 'runs/000009.html', 1780632000000000, 1780632000000000, 1780632000000000, 3, 20038, true);
INSERT INTO public.runs VALUES (5, 'run', 'finished', NULL, NULL, NULL, 'operator', 'example', 'c77a178d491f55e6d44552bc5a6fafbf7f43f78a69adaa4c0fd2b949696a8ee2', 'orders shop->erp: 4 days, 10 sent, 5 booked
  2026-06-02 difference: 1 missing (LOST), 1 duplicate (DOUBLE), 1 no_key (orders-sent-02.csv:6)
  2026-06-03 difference: 3 missing (CONFIRMED, RESENT, …)
  alert oldest_open: A record that was first sent at 2026-06-02T11:00:00+02:00 is still not booked
invoices erp->tax: 4 days, 4 sent, 3 booked
  booked FAILED: invoices-booked-broken.csv: line 2 is not UTF-8 text. Set `encoding` to the file''s own, such as "cp1252" or "utf-16"
  incomplete: 3 days from 2026-06-02 to 2026-06-04
  2026-06-01 difference: 1 missing (12|3)
  2026-06-02 incomplete: 1 unreadable (invoices-sent-02.csv:3)
  alert oldest_open: A record that was first sent at 2026-06-01T10:00:00+02:00 is still not booked
payments erp->bank: 4 days, 6 sent, 6 booked
  2026-06-02 difference: 1 missing (R-140), 1 unexpected (R-104), 2 value_mismatch (R-ONE + R-TWO, R-SHORT)
  alert oldest_open: A record that was first sent at 2026-06-02T10:00:00+02:00 is still not booked
stock erp->shop: 4 days, 4 sent, 3 booked
  2026-06-02 difference: 1 outdated (STALE)
  alert oldest_open: A record that was first sent at 2026-06-02T10:00:00+02:00 is still not booked
parcels erp->store: 4 days, 6 sent, 5 booked
  2026-06-02 difference: 1 missing (REFUSED), 1 field_mismatch (MOVED), 1 stuck (STUCK)
  alert oldest_open: A record that was first sent at 2026-06-02T09:02:00+02:00 is still not booked
labels store->carrier: 4 days, 4 sent, 4 booked
meters field->erp: 4 days, 36 sent, 36 booked
camt erp->partner: 4 days, 6 sent, 4 booked
  2026-06-02 difference: 2 reversed (DEBIT, RETURNED), 1 value_mismatch (LESS)
  2026-06-03 difference: 1 unexpected (UNSEEN)
mt940 erp->partner: 4 days, 6 sent, 4 booked
  2026-06-02 difference: 2 reversed (DEBIT, RETURNED), 1 value_mismatch (LESS)
  2026-06-03 difference: 1 unexpected (UNSEEN)
datev erp->partner: 4 days, 6 sent, 4 booked
  2026-06-02 difference: 2 reversed (DEBIT, RETURNED), 1 value_mismatch (LESS)
  2026-06-03 difference: 1 unexpected (UNSEEN)
edifact erp->partner: 4 days, 6 sent, 4 booked
  2026-06-02 difference: 2 reversed (DEBIT, RETURNED), 1 value_mismatch (LESS)
  2026-06-03 difference: 1 unexpected (UNSEEN)
Not everything could be checked.
Report: /tmp/recon-_zl4aq7n/postgresql/out/index.html
', 'runs/000005.html', 1780545600000000, 1780545600000000, 1780545600000000, 3, 20038, true);
INSERT INTO public.runs VALUES (8, 'run', 'finished', NULL, NULL, 'orders', 'operator', 'example', 'c77a178d491f55e6d44552bc5a6fafbf7f43f78a69adaa4c0fd2b949696a8ee2', 'orders shop->erp: 4 days, 10 sent, 5 booked
  2026-06-02 difference: 1 missing (LOST), 1 duplicate (DOUBLE), 1 no_key (orders-sent-02.csv:6)
  2026-06-03 difference: 3 missing (CONFIRMED, RESENT, …)
  alert oldest_open: A record that was first sent at 2026-06-02T11:00:00+02:00 is still not booked
Action needed.
Report: /tmp/recon-_zl4aq7n/postgresql/out/index.html
', 'runs/000008.html', 1780549200000000, 1780549200000000, 1780549200000000, 1, 20038, true);
INSERT INTO public.runs VALUES (6, 'resend', 'finished', NULL, NULL, NULL, 'operator', 'example', 'c77a178d491f55e6d44552bc5a6fafbf7f43f78a69adaa4c0fd2b949696a8ee2', 'orders shop->erp: resent RESENT (attempt 2): 200
', NULL, 1780549200000000, 1780549200000000, 1780549200000000, 0, 20038, false);
INSERT INTO public.runs VALUES (7, 'run', 'finished', NULL, NULL, 'orders', 'operator', 'example', 'c77a178d491f55e6d44552bc5a6fafbf7f43f78a69adaa4c0fd2b949696a8ee2', 'orders shop->erp: 4 days, 10 sent, 5 booked
  2026-06-02 difference: 1 missing (LOST), 1 duplicate (DOUBLE), 1 no_key (orders-sent-02.csv:6)
  2026-06-03 difference: 3 missing (CONFIRMED, RESENT, …)
  alert oldest_open: A record that was first sent at 2026-06-02T11:00:00+02:00 is still not booked
Action needed.
Report: /tmp/recon-_zl4aq7n/postgresql/out/index.html
', 'runs/000007.html', 1780549200000000, 1780549200000000, 1780549200000000, 1, 20038, true);
INSERT INTO public.runs VALUES (10, 'notify', 'finished', NULL, NULL, NULL, 'operator', 'example', 'c77a178d491f55e6d44552bc5a6fafbf7f43f78a69adaa4c0fd2b949696a8ee2', 'sent to chat: recon: OVERDUE: 15 overdue alerts, 22 new alerts, 8 resolved alerts
sent to json: recon: OVERDUE: 15 overdue alerts, 22 new alerts, 8 resolved alerts
', NULL, 1780632000000000, 1780632000000000, 1780632000000000, 0, 20038, false);
INSERT INTO public.runs VALUES (11, 'notify', 'finished', NULL, NULL, NULL, 'operator', 'example', 'c77a178d491f55e6d44552bc5a6fafbf7f43f78a69adaa4c0fd2b949696a8ee2', 'sent to chat: recon: OVERDUE: 2 overdue alerts
sent to json: recon: OVERDUE: 2 overdue alerts
', NULL, 1780653600000000, 1780653600000000, 1780653600000000, 0, 20038, false);


--
-- Data for Name: segments; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.segments VALUES ('33b4fd29096cbde4/sent/50331654.parquet', '33b4fd29096cbde4', '7a272a6a0a976cbc217f3d647208634293b15021c290d90398c3eee0e4394625', 2225, 1798702853501145005, '[50331656]', false);
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/booked/50331655.parquet', '33b4fd29096cbde4', '4caf55e41bc5515af186bc52aa3c3106fb501864328418098fb4e0db434c01ef', 2191, 1798702853540361599, '[50331657]', false);
INSERT INTO public.segments VALUES ('9447218bbbc05995/sent/50331662.parquet', '9447218bbbc05995', '88e5f3c2617f4a8ca65374d4a5202b8241662c83a60d1fce5a06225fc6214936', 5964, 1798702853837512740, '[50331664]', false);
INSERT INTO public.segments VALUES ('9447218bbbc05995/sent/50331666.parquet', '9447218bbbc05995', '4d87cd44a5fd8cc6eec38235cc4aa338542410e40cb28f0a493649f2c00313a2', 2191, 1798702853861391264, '[50331668]', false);
INSERT INTO public.segments VALUES ('9447218bbbc05995/booked/50331665.parquet', '9447218bbbc05995', '071e5a8d362e0ca733c2f8f17703f5ab299a61c2e3269166434eb5a9673237c9', 2191, 1798702853900080128, '[50331667]', false);
INSERT INTO public.segments VALUES ('7f4cafd67a3b5fe9/sent/50331676.parquet', '7f4cafd67a3b5fe9', 'a0fe7cba165b180cd7ad9cdcdf9ab4f75f75422719d67f367723eb99b9ca0f32', 2191, 1798702854330744054, '[50331678]', false);
INSERT INTO public.segments VALUES ('7f4cafd67a3b5fe9/booked/50331675.parquet', '7f4cafd67a3b5fe9', '451f4b17903c775d6211a89ce02ea4476deb99090224f2f6a68d62513a19ded3', 2191, 1798702854375077788, '[50331677]', false);
INSERT INTO public.segments VALUES ('3874c96690ec3ee9/sent/50331682.parquet', '3874c96690ec3ee9', 'eaf4fcd93b1e8f4f717d357d9cc5124cd2fddfa912929ac84bf5a5f58fac1927', 6058, 1798702854525645918, '[50331684]', false);
INSERT INTO public.segments VALUES ('3874c96690ec3ee9/booked/50331679.parquet', '3874c96690ec3ee9', 'eb16e306fc250207ff082921ce3feb58b29bf5d6052a0e9e5bd8e204966c4823', 6080, 1798702854574312130, '[50331681]', false);
INSERT INTO public.segments VALUES ('1844aeeeb8b184cf/sent/50331694.parquet', '1844aeeeb8b184cf', '35a3e5b8b15a7b219160de3a5e8f12995b575e6e261577150567ddae3b97691a', 2224, 1798702855118507079, '[50331696]', false);
INSERT INTO public.segments VALUES ('1844aeeeb8b184cf/booked/50331691.parquet', '1844aeeeb8b184cf', '458add0785f638cd91f60f401f268dfe54853d02b176963f4bc70b9dae2c9f32', 2191, 1798702855162636994, '[50331693]', false);
INSERT INTO public.segments VALUES ('0bbe9f69cb4e609e/sent/50331704.parquet', '0bbe9f69cb4e609e', '59fddb81d43bd3e7cc627b6c74efb5e74302645b283cee85ade75ae65f88097b', 2191, 1798702855561251020, '[50331706]', false);
INSERT INTO public.segments VALUES ('0bbe9f69cb4e609e/booked/50331701.parquet', '0bbe9f69cb4e609e', 'df763e0140a7eb5191e1d02007b11fbff0ab29f49ac2bae67bb703f502131ced', 2191, 1798702855603054457, '[50331703]', false);
INSERT INTO public.segments VALUES ('9d00ba05f5a446ba/sent/50331714.parquet', '9d00ba05f5a446ba', 'b17a06d88e3c8775bbafd97a07da920c69b616d916473e1f98638d94eae98894', 2341, 1798702856009099036, '[50331716]', false);
INSERT INTO public.segments VALUES ('9d00ba05f5a446ba/booked/50331711.parquet', '9d00ba05f5a446ba', '10e0c3e50b100fa109b91b4a085a7a0b1f146785bf68579eafc29e01462650a4', 2341, 1798702856054472368, '[50331713]', false);
INSERT INTO public.segments VALUES ('23f953efc22067b3/sent/50331724.parquet', '23f953efc22067b3', 'd84bb45b3db70e8a5c496c3fc2e43810fad3f687e3946e2843591c4c27791e63', 2191, 1798702856463148083, '[50331726]', false);
INSERT INTO public.segments VALUES ('23f953efc22067b3/booked/50331721.parquet', '23f953efc22067b3', 'c9b6f7305226ede93377345b4cf8473213d727ffa3777adecb84dcb2bbb316a9', 2191, 1798702856508400005, '[50331723]', false);
INSERT INTO public.segments VALUES ('62207a9f816c2745/sent/50331734.parquet', '62207a9f816c2745', 'e71f9bd2ae085008fb4a5b08b9eabeac27fb73e8c6f6b215327855967760da0f', 2191, 1798702856842307735, '[50331736]', false);
INSERT INTO public.segments VALUES ('62207a9f816c2745/booked/50331731.parquet', '62207a9f816c2745', '3ac858167f9bef9a0e64e33d993224815efaf1fd5481043db2494cf22880939d', 2191, 1798702856873182481, '[50331733]', false);
INSERT INTO public.segments VALUES ('7d3312e80ca81eb6/sent/50331744.parquet', '7d3312e80ca81eb6', '4db5a1c81b69b38b24d000ef78d862615e4fddb62a9c555b83e9138179984e12', 2191, 1798702857163021538, '[50331746]', false);
INSERT INTO public.segments VALUES ('7d3312e80ca81eb6/booked/50331741.parquet', '7d3312e80ca81eb6', 'b1b168a0ddb666593ea0d77a09e2cd20cadf79034d33cd8730a69bf247e3bb91', 2191, 1798702857197653758, '[50331743]', false);
INSERT INTO public.segments VALUES ('ffb230d09a5ba22d/sent/50331754.parquet', 'ffb230d09a5ba22d', 'c5660de535a11b3cdfc5814ce85517c056872c376ba8f1d4907361759e33ef62', 2191, 1798702857579054391, '[50331756]', false);
INSERT INTO public.segments VALUES ('ffb230d09a5ba22d/booked/50331751.parquet', 'ffb230d09a5ba22d', '70691eacbcbcbea51649b5e4451d6c4da6f7b05f2265658db31a5b3e982390d3', 2191, 1798702857631693303, '[50331753]', false);
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/sent/67108866.parquet', '33b4fd29096cbde4', 'bd622f16cfd20b2d8748f3ccfccc80f605eecd3aac3f8f51242acc836bf2ceea', 6109, 1798702857790795820, '[67108868]', false);
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/booked/67108867.parquet', '33b4fd29096cbde4', '694ac01bf664b91130eede0c251a9039d983e64cc9fa25f9cb7adc670c0ab421', 6108, 1798702857831616935, '[67108869]', false);
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/booked/67108875.parquet', '33b4fd29096cbde4', '6c03776f934c30ca1d01c0a28ea7b2829ff9a05738da1a95a52addcabea0398c', 5991, 1798702857846321728, '[67108877]', false);
INSERT INTO public.segments VALUES ('9447218bbbc05995/sent/67108874.parquet', '9447218bbbc05995', 'bf62550723677da86d55fbdedc7ca5f381311fc43dc4973df665588756770623', 6224, 1798702857922593102, '[67108876]', false);
INSERT INTO public.segments VALUES ('9447218bbbc05995/booked/67108883.parquet', '9447218bbbc05995', 'c98675900bfefb650bcd2d9cc6d97e501282ce985c67d14b4abbff8732e9ec5b', 5986, 1798702857962828471, '[67108885]', false);
INSERT INTO public.segments VALUES ('7f4cafd67a3b5fe9/sent/67108882.parquet', '7f4cafd67a3b5fe9', 'f4c62192af4687895834230319142a9d2d000e61ea617e0df2e1ca58cc7b0ac9', 6058, 1798702858048401083, '[67108884]', false);
INSERT INTO public.segments VALUES ('7f4cafd67a3b5fe9/booked/67108891.parquet', '7f4cafd67a3b5fe9', 'b50e822498f4aa497ff9dd3f73e656472a2fc5f05c2baafecb1f0e8418b1b570', 6157, 1798702858088527378, '[67108893]', false);
INSERT INTO public.segments VALUES ('3874c96690ec3ee9/sent/67108890.parquet', '3874c96690ec3ee9', '46e522d8ec42c91e1283a87041f6855b5d8957425df821c5b3639a04750582af', 6059, 1798702859178755413, '[67108892]', false);
INSERT INTO public.segments VALUES ('3874c96690ec3ee9/booked/67108899.parquet', '3874c96690ec3ee9', 'a58df5275078fe851a0361be0cfdda5bb1276eaae24166b166d0abdaa07c162a', 6081, 1798702859217248649, '[67108901]', false);
INSERT INTO public.segments VALUES ('1844aeeeb8b184cf/sent/67108898.parquet', '1844aeeeb8b184cf', '8e6aa776f048b0269a1ff7099dc01d3535f9b826ef5a63d3d6ff2fd24d77e212', 6236, 1798702859311009426, '[67108900]', false);
INSERT INTO public.segments VALUES ('1844aeeeb8b184cf/booked/67108907.parquet', '1844aeeeb8b184cf', '4972dee748ea4dc8156fe234a8df5b0e0c35956bb6ab9e45cba8b953996e4da9', 6166, 1798702859348929659, '[67108909]', false);
INSERT INTO public.segments VALUES ('0bbe9f69cb4e609e/booked/67108915.parquet', '0bbe9f69cb4e609e', 'cdd2e9886cb3bf471e7c0fa9d5c5ec4971585e30d232f4e518e6695b715675c5', 6032, 1798702859454843888, '[67108917]', false);
INSERT INTO public.segments VALUES ('9d00ba05f5a446ba/sent/67108912.parquet', '9d00ba05f5a446ba', 'ce9d19f93d9cb1d752b6553c1fa7d718a6d0889b9438b73d0a659b248765b19a', 6083, 1798702859518324829, '[67108914]', false);
INSERT INTO public.segments VALUES ('9d00ba05f5a446ba/booked/67108923.parquet', '9d00ba05f5a446ba', '3ecea8f9e7cc3d741620811d76a8379b4120721c37c2162e52f0781299e4c72e', 6106, 1798702859548272783, '[67108925]', false);
INSERT INTO public.segments VALUES ('23f953efc22067b3/sent/67108920.parquet', '23f953efc22067b3', '09f567986fdcc7288e6069f1653ae304c7fbe2acc7622c8baf088e9476b5ea32', 6086, 1798702859608356510, '[67108922]', false);
INSERT INTO public.segments VALUES ('23f953efc22067b3/booked/67108931.parquet', '23f953efc22067b3', '45f445fada79cf9235ec5a9f0145681eff41b0e208496af5e08c36aaee06a087', 6216, 1798702859633445766, '[67108933]', false);
INSERT INTO public.segments VALUES ('62207a9f816c2745/sent/67108928.parquet', '62207a9f816c2745', '8a2ef8a4769d7db4210c8b94f97a1d8ed0515417a32e53b63b9f8fc28e65dd95', 6086, 1798702859731002177, '[67108930]', false);
INSERT INTO public.segments VALUES ('62207a9f816c2745/booked/67108939.parquet', '62207a9f816c2745', '8452e98ebfef8a0137c197a62aee949b1496257922f2a81b02745b6bfeb12511', 6133, 1798702859755365331, '[67108941]', false);
INSERT INTO public.segments VALUES ('7d3312e80ca81eb6/sent/67108936.parquet', '7d3312e80ca81eb6', '86d966556d23b6dc701bcbb7a1bd304416a28d8ad97f41c4ca0723fd9582c51a', 6086, 1798702859816615267, '[67108938]', false);
INSERT INTO public.segments VALUES ('7d3312e80ca81eb6/booked/67108947.parquet', '7d3312e80ca81eb6', '6b6b03e17937477c6b840b1aa462a68cd1c08dc6215c95b90ef64393f8933e12', 6133, 1798702859839054315, '[67108949]', false);
INSERT INTO public.segments VALUES ('ffb230d09a5ba22d/sent/67108944.parquet', 'ffb230d09a5ba22d', 'c8e98d09298f1331d691233c882b9b6a8324aba5c36446320383201ddb9ef9a5', 6086, 1798702859897175567, '[67108946]', false);
INSERT INTO public.segments VALUES ('ffb230d09a5ba22d/booked/67108955.parquet', 'ffb230d09a5ba22d', '4b00cf59fcac44a0092b848fe062b378d506e61ec524b18c3ce18a005bbda46a', 6133, 1798702859924253027, '[67108957]', false);
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/sent/83886082.parquet', '33b4fd29096cbde4', '616322665f6ff296c68d82649271fcdd7d8ab90157c7d610720b93943c71f952', 6147, 1798702863134311696, '[83886084]', false);
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/booked/83886083.parquet', '33b4fd29096cbde4', 'fc02b284409fd5a9462240d0d43896ec1fa7e8ab667522a0c8dbda2b901f131f', 5986, 1798702863178278549, '[83886085]', false);
INSERT INTO public.segments VALUES ('9447218bbbc05995/sent/83886090.parquet', '9447218bbbc05995', '0ebadba81d6b389376eea5d7ef151ef4277ddba1a50145f53ea98f0f1b6d5d9e', 5964, 1798702863283466679, '[83886092]', false);
INSERT INTO public.segments VALUES ('9447218bbbc05995/booked/83886091.parquet', '9447218bbbc05995', 'd2392341466d4acdff1d56d80a93c79083d28caddc9eeb14c7bc53dd69ff8745', 5986, 1798702863328722609, '[83886093]', false);
INSERT INTO public.segments VALUES ('9d00ba05f5a446ba/sent/83886108.parquet', '9d00ba05f5a446ba', 'aebc113761978f81184cdeb3512762688e8336012805b7f496675318f865d1b2', 6083, 1798702863787636038, '[83886110]', false);
INSERT INTO public.segments VALUES ('9d00ba05f5a446ba/booked/83886105.parquet', '9d00ba05f5a446ba', '6bcb0949568e1812b00705fea18523e5da8099800fd93aae3d02f4e5bd749a63', 6106, 1798702863817751788, '[83886107]', false);
INSERT INTO public.segments VALUES ('23f953efc22067b3/sent/83886116.parquet', '23f953efc22067b3', 'd435c1989cea7e5973b60d20120c5e997aafd0441fac70d223549c3cf6d0f4e9', 5964, 1798702863884985158, '[83886118]', false);
INSERT INTO public.segments VALUES ('23f953efc22067b3/booked/83886113.parquet', '23f953efc22067b3', 'c120efe9f2c3d9bd947ebe35c5d5eb95e0b0650bb2a66f5a584323303379ac4f', 6251, 1798702863915742940, '[83886115]', false);
INSERT INTO public.segments VALUES ('62207a9f816c2745/sent/83886124.parquet', '62207a9f816c2745', '95896d16ae3aacf32bd293d32f6cbc9b0b157030a3af683d522e647805d7a16c', 5964, 1798702863993364715, '[83886126]', false);
INSERT INTO public.segments VALUES ('62207a9f816c2745/booked/83886121.parquet', '62207a9f816c2745', 'fc0485e014d37dbde0e91f4502803d1999a692171768fec0af82766a99754c6b', 6163, 1798702864024401122, '[83886123]', false);
INSERT INTO public.segments VALUES ('7d3312e80ca81eb6/sent/83886132.parquet', '7d3312e80ca81eb6', '5f8c0d74593c6360c4d2d431de7a79e51691d2ead164418aaeebdc484997e5c1', 5964, 1798702864098122748, '[83886134]', false);
INSERT INTO public.segments VALUES ('7d3312e80ca81eb6/booked/83886129.parquet', '7d3312e80ca81eb6', '0160bac0f1bb53d1e5ee89a18a01d7e16b56a56980c3e61d943ff8a79f902f9a', 6163, 1798702864131668045, '[83886131]', false);
INSERT INTO public.segments VALUES ('ffb230d09a5ba22d/sent/83886140.parquet', 'ffb230d09a5ba22d', 'e5837f740cdb7b233a5419d92c046ff0b0d58a913ed60579dbffccdb8bd9ab96', 5964, 1798702864213688614, '[83886142]', false);
INSERT INTO public.segments VALUES ('ffb230d09a5ba22d/booked/83886137.parquet', 'ffb230d09a5ba22d', '07e8d4cc299f0fddf7a06bfa06c32e68cd8fd0aba2f4a00d3c4e3dd78eeecad7', 6166, 1798702864241338123, '[83886139]', false);
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/sent/150994946.parquet', '33b4fd29096cbde4', 'b8a9a455e3d38a3f26e3e8fcdfef140f821d9d3d22dd97d84f1c478b3a28c8da', 5994, 1798702875947053775, '[150994948]', false);
INSERT INTO public.segments VALUES ('33b4fd29096cbde4/booked/150994947.parquet', '33b4fd29096cbde4', '2afbb64d31fbebf5028c36d9025e00f9e75df78aedf5360ea49ffa22feb2cff0', 6001, 1798702876019053773, '[150994949]', false);
INSERT INTO public.segments VALUES ('9447218bbbc05995/sent/150994954.parquet', '9447218bbbc05995', 'e132ecb9a00852113dd9d9f232b0425a73fcb42a2a722030d2d418ab5887f3c7', 5964, 1798702876179053768, '[150994956]', false);
INSERT INTO public.segments VALUES ('9447218bbbc05995/booked/150994955.parquet', '9447218bbbc05995', '859442576bd48f6065acd3bbc74234327ad824a458efe70e90ff2c8ee1ed711c', 5986, 1798702876231053766, '[150994957]', false);
INSERT INTO public.segments VALUES ('1844aeeeb8b184cf/sent/150994962.parquet', '1844aeeeb8b184cf', '0018c5fec86a474e02e95985e3a325eb29c5c5b0f1c71b8fa7325c118d6f7dae', 6107, 1798702876463053758, '[150994964]', false);
INSERT INTO public.segments VALUES ('0bbe9f69cb4e609e/sent/150994970.parquet', '0bbe9f69cb4e609e', 'ca7289bfd9dc214375e85bc3a6635461fc0396a7b233b969e3d3b595416d1959', 6005, 1798702876631053752, '[150994972]', false);
INSERT INTO public.segments VALUES ('9d00ba05f5a446ba/sent/150994980.parquet', '9d00ba05f5a446ba', '6824e1c8f2ad328286c338a421d1fd274a5346d73fe219ac65e4d3bf898e9425', 6083, 1798702876827053746, '[150994982]', false);


--
-- Data for Name: sources; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.sources VALUES ('33b4fd29096cbde4', 'sent', '', 'succeeded', 'orders-sent*', 1, 0, 0, 1780387200000000, 1780560000000000, 1780632000000000, 1, '["orders-sent-04.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('33b4fd29096cbde4', 'booked', '', 'succeeded', 'orders-booked*', 1, 0, 0, 1780386900000000, 1780560060000000, 1780632000000000, 1, '["orders-booked-04.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('9447218bbbc05995', 'sent', '', 'succeeded', 'invoices-sent*', 1, 0, 0, 1780300800000000, 1780560000000000, 1780632000000000, 1, '["invoices-sent-04.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('9447218bbbc05995', 'booked', '', 'failed', 'invoices-booked*', 1, 0, 0, 1780387260000000, 1780560060000000, 1780459200000000, 1, '["invoices-booked-04.csv"]', '["invoices-booked-broken.csv is gone, and was never read to its end (line 2 is not UTF-8 text. Set `encoding` to the file''s own, such as \"cp1252\" or \"utf-16\"). Put it back, or give it up: recon close 8ea677ae4c2b821c --reason ..."]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('7f4cafd67a3b5fe9', 'sent', '', 'succeeded', 'payments-sent*', 5, 0, 0, 1780387200000000, 1780387200000000, 1780632000000000, 1, '["payments-sent-02.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('7f4cafd67a3b5fe9', 'booked', '', 'succeeded', 'payments-booked*', 5, 0, 0, 1780387260000000, 1780394400000000, 1780632000000000, 1, '["payments-booked-02.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('3874c96690ec3ee9', 'sent', '', 'succeeded', 'stock-sent*', 2, 0, 0, 1780300800000000, 1780387200000000, 1780632000000000, 1, '["stock-sent-02.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('3874c96690ec3ee9', 'booked', '', 'succeeded', 'stock-booked*', 2, 0, 0, 1780300860000000, 1780387260000000, 1780632000000000, 1, '["stock-booked-02.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('1844aeeeb8b184cf', 'sent', '', 'succeeded', 'parcels-sent*', 2, 0, 0, 1780383600000000, 1780563660000000, 1780632000000000, 1, '["parcels-sent-04.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('1844aeeeb8b184cf', 'booked', '', 'succeeded', 'parcels-booked*', 0, 0, 0, 1780387200000000, 1780387200000000, 1780632000000000, 1, '["parcels-booked-04.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('0bbe9f69cb4e609e', 'sent', '', 'succeeded', 'sqlite:///store.db', 4, 0, 0, 1780394400000000, 1780394400000000, 1780632000000000, 0, '[]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('0bbe9f69cb4e609e', 'booked', '', 'succeeded', 'labels-booked*', 0, 0, 0, 1780394460000000, 1780394460000000, 1780632000000000, 1, '["labels-booked-04.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('9d00ba05f5a446ba', 'sent', '', 'succeeded', 'meters-sent*', 12, 0, 0, 1780387200000000, 1780599600000000, 1780632000000000, 1, '["meters-sent-04.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('9d00ba05f5a446ba', 'booked', '', 'succeeded', 'meters-booked*', 0, 0, 0, 1780387200000000, 1780513200000000, 1780632000000000, 1, '["meters-booked-04.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('23f953efc22067b3', 'sent', '', 'succeeded', 'claims-sent*', 1, 0, 0, 1780387200000000, 1780473600000000, 1780632000000000, 1, '["claims-sent-03.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('23f953efc22067b3', 'booked', '', 'succeeded', 'camt-*', 4, 0, 0, 1780351200000000, 1780437600000000, 1780632000000000, 1, '["camt-03"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('62207a9f816c2745', 'sent', '', 'succeeded', 'claims-sent*', 1, 0, 0, 1780387200000000, 1780473600000000, 1780632000000000, 1, '["claims-sent-03.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('62207a9f816c2745', 'booked', '', 'succeeded', 'mt940-*', 4, 0, 0, 1780351200000000, 1780437600000000, 1780632000000000, 1, '["mt940-03"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('7d3312e80ca81eb6', 'sent', '', 'succeeded', 'claims-sent*', 1, 0, 0, 1780387200000000, 1780473600000000, 1780632000000000, 1, '["claims-sent-03.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('7d3312e80ca81eb6', 'booked', '', 'succeeded', 'datev-*', 4, 0, 0, 1780351200000000, 1780437600000000, 1780632000000000, 1, '["datev-03"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('ffb230d09a5ba22d', 'sent', '', 'succeeded', 'claims-sent*', 1, 0, 0, 1780387200000000, 1780473600000000, 1780632000000000, 1, '["claims-sent-03.csv"]', '[]', '{}', '[]', '[]');
INSERT INTO public.sources VALUES ('ffb230d09a5ba22d', 'booked', '', 'succeeded', 'edifact-*', 4, 0, 0, 1780351200000000, 1780437600000000, 1780632000000000, 1, '["edifact-03"]', '[]', '{}', '[]', '[]');


--
-- Name: decisions_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.decisions_id_seq', 22, true);


--
-- Name: finding_changes_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.finding_changes_id_seq', 14, true);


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

SELECT pg_catalog.setval('public.restatements_id_seq', 7, true);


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
-- Name: flow_days flow_days_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.flow_days
    ADD CONSTRAINT flow_days_pkey PRIMARY KEY (flow_id, day);


--
-- Name: gaps gaps_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.gaps
    ADD CONSTRAINT gaps_pkey PRIMARY KEY (id);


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
-- Name: findings_twins; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX findings_twins ON public.findings USING btree (interface_id) WHERE (twin IS NOT NULL);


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


