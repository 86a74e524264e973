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
  primary key (task_name, task_instance)
);
create index retry_calls_due on retry_calls (execution_time, task_instance);
create index retry_calls_heartbeat on retry_calls (last_heartbeat);
