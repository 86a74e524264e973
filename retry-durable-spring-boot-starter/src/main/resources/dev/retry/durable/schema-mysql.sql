create table if not exists retry_calls_positions (
  line_position bigint not null auto_increment primary key
) engine = InnoDB;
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
  call_key varchar(100),
  line_key varchar(100),
  line_position bigint,
  line_head varchar(100),
  deadline datetime(6),
  keep_until datetime(6),
  primary key (task_name, task_instance),
  index retry_calls_due (execution_time, task_instance),
  index retry_calls_heartbeat (last_heartbeat),
  index retry_calls_turn (task_name, call_key, consecutive_failures, execution_time),
  index retry_calls_key (call_key, task_instance),
  index retry_calls_line (line_key, task_name, line_position),
  unique index retry_calls_head (line_head, task_name),
  index retry_calls_deadline (deadline),
  index retry_calls_keep (keep_until)
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;
