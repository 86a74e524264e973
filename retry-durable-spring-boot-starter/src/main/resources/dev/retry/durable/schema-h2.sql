create table retry_calls (
  task_name varchar(100) not null,
  task_instance varchar(100) not null,
  task_data varbinary,
  execution_time timestamp with time zone not null,
  picked boolean not null,
  picked_by varchar(50),
  last_success timestamp with time zone,
  last_failure timestamp with time zone,
  consecutive_failures int,
  last_heartbeat timestamp with time zone,
  version bigint not null,
  call_key varchar(100),
  line_key varchar(100),
  line_position bigint,
  line_head varchar(100),
  deadline timestamp with time zone,
  keep_until timestamp with time zone,
  primary key (task_name, task_instance)
);
create index retry_calls_due on retry_calls (execution_time, task_instance);
create index retry_calls_heartbeat on retry_calls (last_heartbeat);
create sequence retry_calls_positions;
create index retry_calls_turn on retry_calls (task_name, call_key, consecutive_failures, execution_time);
create index retry_calls_key on retry_calls (call_key, task_instance);
create index retry_calls_line on retry_calls (line_key, task_name, line_position);
create unique index retry_calls_head on retry_calls (line_head, task_name);
create index retry_calls_deadline on retry_calls (deadline);
create index retry_calls_keep on retry_calls (keep_until);
