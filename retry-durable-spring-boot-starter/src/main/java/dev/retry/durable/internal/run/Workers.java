package dev.retry.durable.internal.run;

import dev.retry.durable.CallState;
import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.method.DurableMethod;
import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.store.CallChange;
import dev.retry.durable.internal.store.CallRecord;
import dev.retry.durable.internal.store.DueRows.Queue;
import dev.retry.durable.internal.store.KeyColumn;
import dev.retry.durable.internal.store.OrderedLines.Line;
import dev.retry.durable.internal.store.SchedulerVersion;
import dev.retry.durable.internal.store.Stage;
import dev.retry.durable.internal.store.StoredRow;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.time.Threads;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.RetriedMethods;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * Runs stored calls, and is what the rest of the module tells of its changes to the table. It
 * starts after everything else and stops first.
 */
public final class Workers implements SmartLifecycle {

  /** This instance's name in the column {@code picked_by}. */
  static final String INSTANCE =
      ProcessHandle.current().pid() + "@" + System.getenv().getOrDefault("HOSTNAME", "");

  private final StepRunner steps;
  private final DurableMethods methods;
  private final DurableProperties properties;
  private final WorkerSettings settings;
  private final Supplier<List<PlatformTransactionManager>> managers;
  private final RowRunner runner;

  /** The running calls that this instance has cancelled, whose rows are to be looked at. */
  private final Set<ClaimedRow> cancelled = ConcurrentHashMap.newKeySet();

  /** Null while stopped, and in an instance that only stores calls. */
  private volatile @Nullable BackgroundRun background;

  private volatile @Nullable Repeater followUps;
  private volatile @Nullable Repeater chores;
  private boolean problemLogged;

  public Workers(
      StepRunner steps,
      DurableMethods methods,
      RetriedMethods retried,
      DurableProperties properties,
      WorkerSettings settings,
      Supplier<List<PlatformTransactionManager>> managers) {
    this.steps = steps;
    this.methods = methods;
    this.properties = properties;
    this.settings = settings;
    this.managers = managers;
    this.runner =
        new RowRunner(
            steps, methods, retried, properties, settings.attemptsCanExhaustPool(), this::offer);
  }

  // What the rest of the module calls.

  /** Takes note of a change to the table, once it has committed. It never blocks. */
  public void changed(CallChange change) {
    if (change.due() != null) {
      String keyColumn = change.key() == null ? null : KeyColumn.of(change.key());
      offer(new Queue(change.name(), keyColumn, change.stage()), change.due());
    }
    ClaimedRow running =
        change.result() == CallChange.Result.CANCELLED
            ? runner.heartbeats.find(change.name(), change.id())
            : null;
    if (running != null) {
      cancelled.add(running);
    }
    if (change.lineKey() != null) {
      runner.housekeeping.advanceLater(new Line(change.name(), change.lineKey()));
    }
    Repeater repeater = followUps;
    if (repeater != null && (running != null || change.lineKey() != null)) {
      repeater.wake();
    }
  }

  /** Looks at all due rows now. */
  public void wake() {
    BackgroundRun run = background;
    if (run != null) {
      run.turns.scanAll();
    }
  }

  /** Makes one attempt of each call that is due, on this thread, and returns how many it made. */
  public int runDue() {
    return methods.byName().isEmpty() ? 0 : new ForegroundRun(runner, managers.get()).run();
  }

  /** Why a waiting call does not run although its time has come, as far as this instance knows. */
  public @Nullable String whyHeld(StoredRow row, CallRecord record) {
    if (row.state() != CallState.WAITING) {
      return null;
    } else if (row.isBehindOthers()) {
      return "it waits for the earlier calls of its line";
    }
    DurableMethod method = methods.byName().get(row.name());
    if (method == null || row.due().isAfter(Instant.now())) {
      return null;
    }
    Hold hold =
        runner.retriedMethod(method).engine().holdOf(record.key(), record.counts().attempts() > 0);
    if (hold != null) {
      return hold.reason().words();
    }
    return row.stage() == Stage.HELD_RETRY && background == null
        ? "an instance that runs calls has held it"
        : null;
  }

  /**
   * How long a name's calls have waited for a thread. Time that they are held does not count.
   *
   * @param overdue how long the oldest of them has been due
   */
  public Duration lag(String name, Duration overdue) {
    BackgroundRun run = background;
    return run == null ? overdue : run.stalls.lag(name, overdue);
  }

  /** What has stopped working, as a sentence. Null if all is well, or if no calls are to run. */
  public @Nullable String problem() {
    BackgroundRun run = background;
    return run == null ? null : run.problem();
  }

  /** A wait that is shorter than the time to the next poll should not be stretched to it. */
  private void offer(Queue queue, Instant due) {
    BackgroundRun run = background;
    if (run == null) {
      return;
    }
    Duration wait = Duration.between(Instant.now(), due);
    if (wait.isNegative() || wait.isZero()) {
      run.turns.offer(queue, due);
    } else if (wait.compareTo(properties.pollInterval()) < 0) {
      var unused = Threads.schedule(wait.toNanos(), () -> offer(queue, due));
    }
  }

  // Starting and stopping.

  @Override
  public void start() {
    if (methods.byName().isEmpty() && !runner.table.isUpgraded()) {
      return;
    }
    if (settings.threads() > 0 && !methods.byName().isEmpty()) {
      BackgroundRun run = newBackgroundRun();
      background = run;
      run.start();
    }
    followUps = Repeater.of("follow-up", Duration.ofMinutes(1), this::followUp).startAsDaemon();
    chores =
        new Repeater("housekeeping", properties.pollInterval(), this::doChores).startAsDaemon();
  }

  /** A scheduler that was stopped cannot start again. */
  private BackgroundRun newBackgroundRun() {
    try {
      return new BackgroundRun(runner, settings);
    } catch (IncompatibleClassChangeError otherVersion) {
      var problems = new Problems();
      problems.add(
          "Durable calls do not work with the application's db-scheduler: " + otherVersion,
          SchedulerVersion.CURE);
      problems.throwIfAny();
      throw otherVersion;
    }
  }

  @Override
  public void stop() {
    BackgroundRun run = background;
    background = null;
    if (run != null) {
      run.stop();
    }
    for (Repeater repeater : new Repeater[] {followUps, chores}) {
      if (repeater != null) {
        repeater.close();
      }
    }
    followUps = null;
    chores = null;
    steps.deadLetters.flush(true);
    try {
      runner.housekeeping.advancePending();
    } catch (DataAccessException failure) {
      Logs.RETRY.debug("Cannot advance a line of durable calls. Another instance will.", failure);
    }
  }

  @Override
  public boolean isRunning() {
    return chores != null;
  }

  /** A heartbeat tells whether the cancelled row was the one that is running here. */
  private void followUp() {
    for (ClaimedRow claim : new ArrayList<>(cancelled)) {
      cancelled.remove(claim);
      runner.heartbeats.send(claim);
    }
    runner.housekeeping.advancePending();
  }

  private boolean doChores() {
    steps.deadLetters.flush(false);
    String problem = problem();
    if (problem != null && !problemLogged) {
      Logs.RETRY.error(
          "This instance has stopped running durable calls. "
              + problem
              + " Check the database and the connection pool. If they are healthy, restart the instance.");
    }
    problemLogged = problem != null;
    runner.housekeeping.refreshStatistics();
    if (background != null && runner.housekeeping.isSearchDue()) {
      runner.housekeeping.advanceAll();
    }
    return runner.housekeeping.purge();
  }
}
