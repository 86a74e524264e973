alter table retry_calls
  add column call_key varchar(100) collate "C",
  add column line_key varchar(100) collate "C",
  add column line_position bigint,
  add column line_head varchar(100) collate "C",
  add column deadline timestamp with time zone,
  add column keep_until timestamp with time zone;
create sequence retry_calls_positions owned by retry_calls.line_position;
create index retry_calls_turn on retry_calls
  (task_name, coalesce(call_key, ''), coalesce(consecutive_failures, 0), (execution_time at time zone 'UTC'))
  where not picked;
create index retry_calls_waiting on retry_calls (task_name, task_instance)
  where not picked and execution_time < '9998-01-01 00:00:00+00';
create index retry_calls_key on retry_calls (call_key, task_instance) where call_key is not null;
create index retry_calls_line on retry_calls (line_key, task_name, line_position) where line_key is not null;
create unique index retry_calls_head on retry_calls (line_head, task_name) where line_head is not null;
create index retry_calls_deadline on retry_calls (deadline) where deadline is not null;
create index retry_calls_keep on retry_calls (keep_until) where keep_until is not null;
