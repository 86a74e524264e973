alter table retry_calls add (
  call_key varchar(100),
  line_key varchar(100),
  line_position bigint,
  line_head varchar(100),
  deadline timestamp with time zone,
  keep_until timestamp with time zone
);
create sequence retry_calls_positions;
create index retry_calls_turn on retry_calls (task_name, call_key, consecutive_failures, execution_time);
create index retry_calls_key on retry_calls (call_key, task_instance);
create index retry_calls_line on retry_calls (line_key, task_name, line_position);
create unique index retry_calls_head on retry_calls (line_head, task_name);
create index retry_calls_deadline on retry_calls (deadline);
create index retry_calls_keep on retry_calls (keep_until);
