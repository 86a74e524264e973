package dev.retry.durable.internal.run;

import dev.retry.durable.internal.run.CallScheduler.Job;
import dev.retry.durable.internal.store.DueRows.Queue;
import dev.retry.durable.internal.store.DueRows.Silent;
import dev.retry.durable.internal.turn.FairTurns;
import dev.retry.durable.internal.turn.StallWarnings;
import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The running of stored calls on this instance's threads, from one start to the next stop. */
final class BackgroundRun implements CallScheduler.Work, FairTurns.Surroundings {

  final FairTurns turns;
  final StallWarnings stalls;

  private final RowRunner runner;
  private final List<String> names;
  private final SchedulerThreads threads;
  private final CallScheduler scheduler;
  private final Repeater marker;
  private volatile long lastPoll = System.nanoTime();

  BackgroundRun(RowRunner runner, WorkerSettings settings) {
    this.runner = runner;
    this.names = runner.names();
    this.turns = runner.newTurns(settings.capacity(), this);
    this.stalls = new StallWarnings(turns, runner.rows, settings.patience());
    this.threads =
        new SchedulerThreads(
            settings.threads(), settings.virtualThreads(), runner.heartbeats::markAllInterrupted);
    this.marker = new Repeater("marking", Duration.ofMinutes(1), runner.housekeeping::markPending);
    this.scheduler =
        CallScheduler.of(
            this,
            names,
            runner.table,
            threads,
            runner.properties.recoverAfter(),
            settings.shutdownGrace());
  }

  void start() {
    SchedulerThreads.daemons("retry-durable-holds-").newThread(marker).start();
    scheduler.start();
  }

  /** Waits for the running attempts, and interrupts them when their grace is over. */
  void stop() {
    scheduler.stop();
    marker.close();
    runner.heartbeats.giveConnectionBack();
  }

  /** What has stopped working, as a sentence, or null. */
  @Nullable String problem() {
    Duration recoverAfter = runner.properties.recoverAfter();
    Duration longestGap = runner.properties.pollInterval().plus(recoverAfter);
    if (System.nanoTime() - lastPoll > longestGap.toNanos()) {
      return "No poll for due calls has succeeded for over " + Durations.text(longestGap) + ".";
    }
    long silent = Math.max(threads.nanosSincePeriodicRun(), runner.heartbeats.nanosOfFailure());
    return silent > recoverAfter.toNanos()
        ? "Heartbeats or recovery have not worked for over " + Durations.text(recoverAfter) + "."
        : null;
  }

  @Override
  public List<Job> claim() {
    // Before the claim, a failure cannot strand rows that have been claimed.
    stalls.check();
    List<Job> jobs = turns.claim(Instant::now).stream().map(runner::jobOf).toList();
    lastPoll = System.nanoTime();
    stalls.noteFreeThreads();
    if (!turns.hasOpenTurns()) {
      runner.heartbeats.rest();
    }
    return jobs;
  }

  @Override
  public long nanosUntilNextClaim() {
    return turns.nanosUntilNextClaim();
  }

  @Override
  public void run(Job job) {
    runner.run(job);
  }

  @Override
  public void sendHeartbeat(ClaimedRow claim) {
    runner.heartbeats.send(claim);
  }

  @Override
  public List<Silent> findDead(Instant silentSince) {
    return runner.recovery.find(names, silentSince);
  }

  @Override
  public void recover(Silent silent) {
    runner.recovery.recover(silent);
    turns.scanAll();
  }

  @Override
  public void wake() {
    threads.pollAlarm.ring();
  }

  @Override
  public void beforeClaim() {
    runner.heartbeats.keepConnection();
  }

  @Override
  public void markHeld(Queue retries) {
    runner.housekeeping.markHeldLater(retries);
    marker.wake();
  }
}
