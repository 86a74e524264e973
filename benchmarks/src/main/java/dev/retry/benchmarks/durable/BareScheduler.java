package dev.retry.benchmarks.durable;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** db-scheduler alone, with the threads, polling and heartbeats of the durable module. */
final class BareScheduler implements CallQueue {

  private static final String TABLE = "bare_calls";
  private static final int MISSED_HEARTBEATS = 6;

  private volatile Runnable action = () -> {};
  private final OneTimeTask<String> task =
      Tasks.oneTime(DurableApplication.NAME, String.class)
          .execute((instance, context) -> action.run());
  private final Scheduler scheduler;

  BareScheduler(DataSource pool, String likeTable) {
    // It gets only the indexes that it needs, so the cost of our further ones counts against us.
    new JdbcTemplate(pool)
        .execute(
            """
            create table %1$s (like %2$s, primary key (task_name, task_instance));
            create index on %1$s (execution_time, task_instance);
            create index on %1$s (last_heartbeat)
            """
                .formatted(TABLE, likeTable));
    scheduler =
        Scheduler.create(pool, task)
            .tableName(TABLE)
            .threads(THREADS)
            .pollingInterval(Duration.ofSeconds(POLL_SECONDS))
            .pollUsingLockAndFetch(0.9999, 1.0)
            .heartbeatInterval(Duration.ofSeconds(RECOVER_AFTER_SECONDS / MISSED_HEARTBEATS))
            .missedHeartbeatsLimit(MISSED_HEARTBEATS)
            .build();
    scheduler.start();
  }

  @Override
  public String table() {
    return TABLE;
  }

  @Override
  public void onCall(Runnable action) {
    this.action = action;
  }

  /** A batch of one is its cheapest way: the others look for the row first. */
  @Override
  public void store(String argument) {
    scheduler.scheduleBatch(
        List.of(task.instance(UUID.randomUUID().toString(), argument)), Instant.now());
    scheduler.triggerCheckForDueExecutions();
  }

  @Override
  public void close() {
    scheduler.stop();
  }
}
