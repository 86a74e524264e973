create table retry_calls (
  task_name varchar(100) not null,
  task_instance varchar(100) not null,
  task_data longblob,
  execution_time datetime(6) not null,
  picked boolean not null,
  picked_by varchar(50),
  last_success datetime(6),
  last_failure datetime(6),
  consecutive_failures int,
  last_heartbeat datetime(6),
  version bigint not null,
  primary key (task_name, task_instance),
  index retry_calls_due (execution_time, task_instance),
  index retry_calls_heartbeat (last_heartbeat)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;
