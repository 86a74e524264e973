package dev.retry.durable.internal.run;

import com.github.kagkarlsson.scheduler.CurrentlyExecuting;
import com.github.kagkarlsson.scheduler.PollingStrategyConfig;
import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.SystemClock;
import com.github.kagkarlsson.scheduler.TaskResolver;
import com.github.kagkarlsson.scheduler.Waiter;
import com.github.kagkarlsson.scheduler.event.SchedulerListeners;
import com.github.kagkarlsson.scheduler.jdbc.JdbcTaskRepository;
import com.github.kagkarlsson.scheduler.logging.LogLevel;
import com.github.kagkarlsson.scheduler.task.Execution;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.DueRows.Silent;
import dev.retry.durable.internal.store.StoredRow;
import dev.retry.durable.internal.turn.Turn;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * The db-scheduler that runs stored calls. It polls, hands rows to threads, times the heartbeats
 * and the search for dead attempts, and shuts down. We supply three statements: the claim, which
 * takes fair turns; the heartbeat, which waits for no lock; and the query for dead attempts, which
 * leaves unknown names alone. It is no bean, since an application's own db-scheduler would adopt
 * it.
 */
final class CallScheduler extends Scheduler {

  static final int MISSED_HEARTBEATS = 6;

  /** The claim counts the free threads itself, and must also be asked when there are none. */
  private static final int NO_LIMIT = 1 << 30;

  /**
   * After this time db-scheduler deletes all rows of an unknown name. A longer time would overflow.
   */
  private static final Duration NEVER = Duration.ofDays(365_000);

  /** A claimed row on its way to a thread. */
  record Job(Turn turn, ClaimedRow claim) {}

  /** The work that the scheduler triggers: claims, attempts, heartbeats and recovery. */
  interface Work {
    List<Job> claim();

    /** How long no claim is needed, unless the alarm rings. */
    long nanosUntilNextClaim();

    void run(Job job);

    void sendHeartbeat(ClaimedRow claim);

    List<Silent> findDead(Instant silentSince);

    void recover(Silent silent);
  }

  private final Work work;

  static CallScheduler of(
      Work work,
      Collection<String> names,
      CallTable table,
      SchedulerThreads threads,
      Duration recoverAfter,
      Duration grace) {
    var resolver =
        new TaskResolver(
            new SchedulerListeners(List.of()),
            new SystemClock(),
            names.stream().<Task<?>>map(name -> task(name, work)).toList());
    return new CallScheduler(
        work, new Rows(work, table, resolver), resolver, threads, recoverAfter, grace);
  }

  private CallScheduler(
      Work work,
      Rows rows,
      TaskResolver resolver,
      SchedulerThreads threads,
      Duration recoverAfter,
      Duration grace) {
    super(
        new SystemClock(),
        rows,
        rows,
        resolver,
        NO_LIMIT,
        threads.attempts,
        Rows.NAME,
        new Pause(work, threads.pollAlarm),
        recoverAfter.dividedBy(MISSED_HEARTBEATS),
        MISSED_HEARTBEATS,
        List.of(),
        List.of(),
        PollingStrategyConfig.DEFAULT_SELECT_FOR_UPDATE,
        NEVER,
        Collections.max(List.of(grace, Duration.ofMillis(200))),
        LogLevel.WARN,
        true,
        List.of(),
        threads.polling,
        threads.periodic);
    this.work = work;
  }

  /** If the work throws, the row stays picked and is recovered like that of a dead process. */
  private static Task<Object> task(String name, Work work) {
    return Tasks.custom(name, Object.class)
        .onFailure((failed, operations) -> {})
        .onDeadExecution(
            (dead, operations) -> work.recover((Silent) dead.getExecution().taskInstance.getData()))
        .execute(
            (instance, context) -> {
              work.run((Job) instance.getData());
              return (completed, operations) -> {};
            });
  }

  @Override
  protected void updateHeartbeatForExecution(Instant now, CurrentlyExecuting running) {
    work.sendHeartbeat(((Job) running.getTaskInstance().getData()).claim());
  }

  private static final class Rows extends JdbcTaskRepository {
    static final SchedulerName NAME = new SchedulerName.Fixed(Workers.INSTANCE);

    private final Work work;

    Rows(Work work, CallTable table, TaskResolver resolver) {
      super(
          table.database().source(),
          true,
          table.database().dialect(),
          table.name(),
          resolver,
          NAME,
          false,
          new SystemClock());
      this.work = work;
    }

    /** Our claim works on every database. */
    @Override
    public void verifySupportsLockAndFetch() {}

    @Override
    public List<Execution> lockAndGetDue(Instant now, int limit) {
      return work.claim().stream().map(job -> execution(job.turn().row(), job, now)).toList();
    }

    @Override
    public List<Execution> getDeadExecutions(Instant olderThan) {
      return work.findDead(olderThan).stream()
          .map(silent -> execution(silent.row(), silent, silent.lastHeartbeat()))
          .toList();
    }

    private static Execution execution(StoredRow row, Object data, Instant heartbeat) {
      var instance = new TaskInstance<>(row.name(), row.id(), data);
      return new Execution(
          row.due(), instance, true, null, null, null, 0, heartbeat, row.version());
    }
  }

  /** The wait between two claims. */
  private static final class Pause extends Waiter {
    private final Work work;
    private final Alarm alarm;

    Pause(Work work, Alarm alarm) {
      super(Duration.ZERO);
      this.work = work;
      this.alarm = alarm;
    }

    @Override
    public void doWait() {
      alarm.sleep(work.nanosUntilNextClaim());
    }

    @Override
    public void wakeOrSkipNextWait() {
      alarm.ring();
    }
  }
}
