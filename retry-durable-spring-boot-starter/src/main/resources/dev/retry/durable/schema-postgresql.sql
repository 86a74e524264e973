create table retry_calls (
  task_name varchar(100) not null,
  task_instance varchar(100) collate "C" not null,
  task_data bytea,
  execution_time timestamp with time zone not null,
  picked boolean not null,
  picked_by varchar(50),
  last_success timestamp with time zone,
  last_failure timestamp with time zone,
  consecutive_failures int,
  last_heartbeat timestamp with time zone,
  version bigint not null,
  call_key varchar(100) collate "C",
  line_key varchar(100) collate "C",
  line_position bigint,
  line_head varchar(100) collate "C",
  deadline timestamp with time zone,
  keep_until timestamp with time zone,
  primary key (task_name, task_instance)
);
create index retry_calls_due on retry_calls (execution_time, task_instance);
create index retry_calls_heartbeat on retry_calls (last_heartbeat);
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
