package dev.retry.durable.internal.run;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerBuilder;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.Execution;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.method.DurableMethod;
import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.store.CallChange;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.Stage;
import dev.retry.durable.internal.store.StoredRow;
import dev.retry.internal.time.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Runs a db-scheduler that is no bean, since an application's own would adopt it. It starts after
 * everything else and stops first.
 */
public final class Workers implements SmartLifecycle {

  private static final int MISSED_HEARTBEATS = 6;

  /** It deletes all rows of an unknown name after this time, and a longer one overflows. */
  private static final Duration NEVER = Duration.ofDays(365_000);

  /** It polls again as soon as one thread is free, or slow calls would idle the others. */
  private static final double REFILL = 0.9999;

  private static final int BATCH_PER_THREAD = 3;

  private final Database database;
  private final DurableProperties properties;
  private final DurableMethods methods;
  private final StepRunner runner;
  private final Duration grace;
  private volatile @Nullable Scheduler scheduler;

  public Workers(
      Database database,
      DurableProperties properties,
      DurableMethods methods,
      StepRunner runner,
      Duration grace) {
    this.database = database;
    this.properties = properties;
    this.methods = methods;
    this.runner = runner;
    this.grace = grace;
  }

  /** Looks for due calls now. */
  public void wake() {
    Scheduler running = scheduler;
    if (running != null) {
      running.triggerCheckForDueExecutions();
    }
  }

  /** Takes note of a change to the table, once it has committed. */
  public void changed(CallChange change) {
    wake();
  }

  /** A scheduler that was stopped cannot start again. */
  @Override
  public void start() {
    if (properties.threads() > 0 && !methods.byName().isEmpty()) {
      Scheduler fresh = build();
      scheduler = fresh;
      fresh.start();
    }
  }

  @Override
  public void stop() {
    Scheduler running = scheduler;
    scheduler = null;
    if (running != null) {
      running.stop();
    }
  }

  @Override
  public boolean isRunning() {
    return scheduler != null;
  }

  private Scheduler build() {
    List<Task<?>> tasks = new ArrayList<>();
    methods.byName().forEach((name, method) -> tasks.add(task(name, method)));
    SchedulerBuilder builder =
        Scheduler.create(database.source(), tasks)
            .tableName(properties.table())
            .jdbcCustomization(database.dialect())
            .serializer(new Bytes())
            .schedulerName(
                new SchedulerName.Fixed(
                    ProcessHandle.current().pid()
                        + "@"
                        + System.getenv().getOrDefault("HOSTNAME", "")))
            .threads(properties.threads())
            .executorService(threads())
            .pollingInterval(properties.pollInterval())
            .heartbeatInterval(properties.recoverAfter().dividedBy(MISSED_HEARTBEATS))
            .missedHeartbeatsLimit(MISSED_HEARTBEATS)
            .deleteUnresolvedAfter(NEVER)
            .shutdownMaxWait(Collections.max(List.of(grace, Duration.ofMillis(200))));
    // A row that is locked before it has a thread gets no heartbeat.
    return (database.dialect().supportsSingleStatementLockAndFetch()
            ? builder.pollUsingLockAndFetch(REFILL, 1.0)
            : builder.pollUsingFetch(REFILL, BATCH_PER_THREAD))
        .build();
  }

  /** Each fetch makes the queued candidates stale, and they would pile up behind slow calls. */
  private ExecutorService threads() {
    var factory = new CustomizableThreadFactory("retry-durable-");
    factory.setDaemon(true); // One that ignores its interrupt must not keep the JVM alive.
    int count = properties.threads();
    return new ThreadPoolExecutor(
        count,
        count,
        0,
        TimeUnit.SECONDS,
        new LinkedBlockingQueue<>(count * BATCH_PER_THREAD),
        factory,
        new ThreadPoolExecutor.DiscardOldestPolicy());
  }

  /** If the runner throws, the row stays picked and is recovered like that of a dead process. */
  private Task<byte[]> task(String name, DurableMethod method) {
    return Tasks.custom(name, byte[].class)
        .onFailure((failed, operations) -> {})
        .onDeadExecution(
            (dead, operations) -> {
              runner.recover(stored(dead.getExecution()), dead.getExecution().lastHeartbeat);
              wake();
            })
        .execute(
            (instance, context) -> {
              wakeAfter(runner.run(method, stored(context.getExecution())));
              return (completed, operations) -> {};
            });
  }

  /** A wait that is shorter than the time to the next poll should not be stretched to it. */
  private void wakeAfter(@Nullable Duration delay) {
    if (delay != null && delay.compareTo(properties.pollInterval()) < 0) {
      var unused = Threads.schedule(delay.toNanos(), this::wake);
    }
  }

  private static StoredRow stored(Execution execution) {
    return new StoredRow(
        execution.getTaskName(),
        execution.getId(),
        execution.version,
        (byte[]) execution.taskInstance.getData(),
        execution.executionTime,
        true,
        Stage.FIRST_ATTEMPT,
        null);
  }

  /** Its default would read a row by Java serialization. */
  private static final class Bytes implements Serializer {
    @Override
    public byte[] serialize(Object data) {
      return (byte[]) data;
    }

    @Override
    public <T> T deserialize(Class<T> type, byte[] data) {
      return type.cast(data);
    }
  }
}
