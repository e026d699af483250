-- A workspace's past, in more rows than the API could write in the time. `history.py` fills in the names.
-- A blank line ends a statement. The two lanes run side by side, from the same dice.

CREATE UNLOGGED TABLE dice AS
SELECT n, lpad(n::text, 22, '0') AS suffix, at, agent, agent_id, a, b, c, d
FROM (
  SELECT n, now() - interval '{days} days' * (1 - n::float / {runs}) - interval '10 minutes' AS at,
    -- A few agents are far busier than the rest.
    floor({agents} * random() ^ 2)::int AS agent, random() a, random() b, random() c, random() d
  FROM generate_series(1, {runs}) n
) thrown, LATERAL (SELECT ('{agent_ids}'::text[])[agent + 1] AS agent_id) named

-- Lane

INSERT INTO reports (id, created_at, workspace_id, agent_id, run_id, type, status, title, summary, file_path,
  file_size, file_state, metrics, automatic, grade, graded_by_id, graded_at, first_graded_at)
SELECT 'rep_' || suffix, at, '{workspace}', agent_id, 'run_' || suffix,
  CASE WHEN c < .7 THEN 'STANDUP' WHEN c < .85 THEN 'SUMMARY' WHEN c < .93 THEN 'RESEARCH'
    WHEN c < .98 THEN 'DELIVERY' WHEN c < .995 THEN 'INCIDENT' ELSE 'AUDIT' END,
  CASE WHEN a < .01 THEN 'CRITICAL' WHEN a < .08 THEN 'WARNING' WHEN a < .2 THEN 'INFO' ELSE 'OK' END,
  'Service check ' || n, 'All five services answer.', 'reports/agent-' || agent || '/' || suffix || '.md', 2000,
  CASE WHEN at < now() - interval '28 days' THEN 'ARCHIVED' ELSE 'STORED' END, '{{"errors": 0}}', c < .4,
  CASE WHEN d < .03 THEN 1 + n % 5 END, CASE WHEN d < .03 THEN '{owner}' END, graded_at, graded_at
FROM dice, LATERAL (SELECT CASE WHEN d < .03 THEN least(now(), at + interval '30 hours' * b) END) g (graded_at)

INSERT INTO receipts (agent_id, about_id, written_at, read_at, run_id, in_file)
SELECT agent_id, id, graded_at, graded_at, NULL, false FROM reports WHERE grade IS NOT NULL

INSERT INTO files (workspace_id, path, key, size, archived_size, encoding, report_id, created_at)
SELECT '{workspace}', 'reports/agent-' || agent || '/' || suffix || '.md',
  CASE WHEN old THEN 'archive/' || suffix END, 2000, CASE WHEN old THEN 700 END, 'utf-8', 'rep_' || suffix, at
FROM dice, LATERAL (SELECT at < now() - interval '28 days') age (old) ORDER BY agent::text COLLATE "C", n

INSERT INTO storages (workspace_id, used_bytes, archive_bytes, quota_bytes, retention_days, deletes_old_files)
SELECT '{workspace}', sum(size) FILTER (WHERE key IS NULL), coalesce(sum(archived_size), 0), 5e9, 30, false
FROM files

-- Lane

-- A third of the agents name a workflow, and a third a worker. One run in 12 fails.
INSERT INTO runs (id, created_at, workspace_id, agent_id, status, workflow, worker, started_at, finished_at,
  duration_ms, error, failed_step, model, cost_usd, step_count, transcript_characters)
SELECT 'run_' || suffix, at, '{workspace}', agent_id,
  CASE WHEN a < .08 THEN 'FAILED' WHEN a < .1 THEN 'STOPPED' ELSE 'SUCCEEDED' END,
  CASE WHEN agent % 3 = 0 THEN 'workflow-' || agent / 3 END, CASE WHEN agent % 3 = 1 THEN 'worker-' || agent / 3 END,
  at, at + b * interval '5 minutes', b * 300000, CASE WHEN a < .08 THEN 'The search gave 503.' END,
  CASE WHEN a < .08 THEN 'step-' || floor(c * 3) END, 'small-model', round(d * 1000) / 10000,
  CASE WHEN n % 20 = 0 THEN 3 ELSE 0 END, 0
FROM dice

INSERT INTO steps (run_id, seq, kind, name, failed, input, output, started_at, duration_ms)
SELECT 'run_' || suffix, seq, 'TOOL', 'step-' || seq, false, 'owls', 'Three results.', at, 900
FROM dice, generate_series(0, 2) seq WHERE n % 20 = 0

-- A word in every report, and words in a tenth, a hundredth and a thousandth of them, and in ten of a million.
INSERT INTO report_texts (report_id, terms, opening)
SELECT 'rep_' || suffix, array_to_tsvector(words), array_to_string(words, ' ')
FROM dice, LATERAL (SELECT ARRAY['check', 'answer', 'zone' || (b * 1e6)::int % 10, 'host' || (c * 1e6)::int % 100,
  'ticket' || (d * 1e6)::int % 1000, 'once' || n % 100000]) w (words)

-- The newest 40 are open.
INSERT INTO issues (id, workspace_id, agent_id, run_id, signature, kind, severity, status, summary, detail,
  occurrence_count, is_regression, resolved_by_id, resolved_at, created_at, opened_at, last_seen_at, updated_at)
SELECT 'iss_' || suffix, '{workspace}', agent_id, 'run_' || suffix, md5(suffix), 'API', 'MEDIUM',
  CASE WHEN open THEN 'OPEN' ELSE 'RESOLVED' END, 'The search fails for ticket ' || n, 'It gave no answer.', 5,
  false, CASE WHEN NOT open THEN '{owner}' END, CASE WHEN NOT open THEN at END, at, at, at, at
FROM dice, LATERAL (SELECT n > {runs} - 40 * 50) state (open) WHERE n % 50 = 0

INSERT INTO issue_occurrences (id, created_at, issue_id, run_id, severity, summary, detail)
SELECT 'occ_' || repeat || substr(id, 6), created_at, id, run_id, severity, summary, detail
FROM issues, generate_series(1, 5) repeat

INSERT INTO messages (id, created_at, workspace_id, seq, agent_id, run_id, author_name, content)
SELECT 'msg_' || suffix, at, '{workspace}', n / 10, agent_id, 'run_' || suffix, 'Agent ' || agent, 'All is well.'
FROM dice WHERE n % 10 = 0

-- A tenth of the messages tag the owner, who has read all but the last 100, and a tenth an agent.
INSERT INTO tags (tagged_id, workspace_id, seq, message_id)
SELECT CASE seq % 10 WHEN 0 THEN '{owner}' ELSE agent_id END, workspace_id, seq, id FROM messages WHERE seq % 5 = 0

INSERT INTO chats (workspace_id, last_seq, cleared_seq) VALUES ('{workspace}', {runs} / 10, 0)

INSERT INTO read_cursors (workspace_id, user_id, seq) VALUES ('{workspace}', '{owner}', {runs} / 10 - 100)

INSERT INTO receipts (agent_id, about_id, written_at, read_at, in_file)
SELECT agent_id, id, updated_at, updated_at, false FROM issues WHERE status = 'RESOLVED'
UNION ALL SELECT agent_id, id, created_at, created_at, false FROM messages WHERE seq % 10 = 5

-- Each agent has three skills of its own.
INSERT INTO signals (id, created_at, workspace_id, agent_id, run_id, kind, item_kind, item_name, item_slug, count)
SELECT 'sig_' || suffix, at, '{workspace}', agent_id, 'run_' || suffix, 'USE', 'SKILL', name, name, 1
FROM dice, LATERAL (SELECT 'skill-' || agent * 3 + floor(b * 3)) skill (name) WHERE n % 5 = 0

INSERT INTO signal_tallies (workspace_id, day, kind, item_kind, item_slug, count)
SELECT workspace_id, (created_at AT TIME ZONE 'UTC')::date, kind, item_kind, item_slug, sum(count)
FROM signals GROUP BY 1, 2, 3, 4, 5

INSERT INTO eval_results (id, created_at, workspace_id, eval_name, eval_slug, agent_slug, pass_rate, cases, ran_at)
SELECT 'evr_' || suffix, at, '{workspace}', 'eval-' || agent, 'eval-' || agent, '', round(b * 2) / 2, 2, at
FROM dice WHERE n % 50 = 1
