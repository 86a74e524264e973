create table if not exists retry_calls_positions (
  line_position bigint not null auto_increment primary key
) engine = InnoDB;
alter table retry_calls
  add column call_key varchar(100) character set utf8mb4 collate utf8mb4_bin,
  add column line_key varchar(100) character set utf8mb4 collate utf8mb4_bin,
  add column line_position bigint,
  add column line_head varchar(100) character set utf8mb4 collate utf8mb4_bin,
  add column deadline datetime(6),
  add column keep_until datetime(6),
  add index retry_calls_turn (task_name, call_key, consecutive_failures, execution_time),
  add index retry_calls_key (call_key, task_instance),
  add index retry_calls_line (line_key, task_name, line_position),
  add unique index retry_calls_head (line_head, task_name),
  add index retry_calls_deadline (deadline),
  add index retry_calls_keep (keep_until);
