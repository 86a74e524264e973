package dev.retry.durable.internal.run;

import dev.retry.Attempt;
import dev.retry.Outcome;
import dev.retry.RetryLimitExceededException;
import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.method.DurableMethod;
import dev.retry.durable.internal.method.DurableMethod.Call;
import dev.retry.durable.internal.store.CallRecord;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.OpenTransaction;
import dev.retry.durable.internal.store.RowStates;
import dev.retry.durable.internal.store.Stage;
import dev.retry.durable.internal.store.StoredRow;
import dev.retry.internal.Clock;
import dev.retry.internal.Engine;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.Progress;
import dev.retry.internal.spi.Step;
import dev.retry.internal.time.Durations;
import dev.retry.spring.config.Logs;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.beans.BeansException;

/** Has the core make one step of a stored call, and writes down what came of it. */
public final class StepRunner {

  private static final Duration SECOND = Duration.ofSeconds(1);

  /** A call that is put off again and again waits longer each time, up to so many polls. */
  private static final int LONGEST_PUT_OFF = 60;

  private final CallTable table;
  private final Database database;
  private final OpenTransaction open;
  private final DurableProperties properties;

  public StepRunner(
      CallTable table, Database database, OpenTransaction open, DurableProperties properties) {
    this.table = table;
    this.database = database;
    this.open = open;
    this.properties = properties;
  }

  /** Returns the time until the call is due again, or null. */
  @Nullable Duration run(DurableMethod method, StoredRow stored) {
    var claim = new ClaimedRow(stored, table, database, properties.recoverAfter());
    CallRecord row = CallRecord.read(stored.data());
    if (row == null) {
      method.warnOnce(
          "has calls that were stored by a later version of this library. They wait for an instance that has it.",
          null);
      // At random, so that this instance is not always the first to find it due.
      return release(claim, stored.data(), pause(ThreadLocalRandom.current().nextInt(5, 15)));
    }
    var removal = new TransactionalRemoval(method, claim, open, database);
    Call call;
    try {
      call = method.prepare(row.arguments(), removal::around, removal::inside);
    } catch (BeansException unready) {
      method.warnOnce(
          "has a bean that cannot be made, so its calls are put off until it can.", unready);
      return putOff(claim, row, Instant.now());
    } catch (IOException | RuntimeException | LinkageError unfit) {
      park(claim, row.dead(row.counts(), Outcome.HARD_STOP, "", false, unfit.getClass().getName()));
      return null;
    }
    return step(claim, row, call, removal);
  }

  private @Nullable Duration step(
      ClaimedRow claim, CallRecord row, Call call, TransactionalRemoval removal) {
    Engine engine = call.method().engine();
    Clock clock = engine.clock();
    Instant began = Instant.now();
    long start = Clock.commonTime(clock);
    var progress = new Progress(claim.stored().id(), row.counts(), row.elapsedAt(began));
    // If it was lost twice over, the fallback may be what kills the process.
    var invoker = new Fenced(call.method(), () -> row.lost() < 2 && claim.isHeld());
    Step step =
        row.lost() == 0
            ? engine.step(invoker, call.invocation(), progress)
            : engine.lost(invoker, call.invocation(), progress, new AttemptLostException());
    if (step instanceof Step.Again again) {
      boolean skipped = clock instanceof VirtualClock;
      Duration elapsed = progress.elapsed().plusNanos(Clock.commonTime(clock) - start);
      if (skipped && !again.delay().isZero()) {
        clock.sleep(again.delay(), () -> false);
        elapsed = elapsed.plusNanos(Durations.nanos(again.delay()));
      }
      CallRecord next =
          row.failedWith(
                  new CallRecord.Failure(
                      java.util.List.of(again.failure().getClass().getName()), null, null))
              .waiting(again.tally(), elapsed, skipped ? null : Instant.now());
      return release(claim, next.write(), skipped ? Duration.ZERO : again.delay());
    } else if (step instanceof Step.Held) {
      return putOff(claim, row, began);
    } else if (step instanceof Step.Dead dead) {
      park(
          claim,
          row.dead(
              dead.tally(),
              dead.outcome(),
              "",
              false,
              dead.failure() == null ? null : dead.failure().getClass().getName()));
    } else if (!removal.isDone()) {
      claim.remove();
    }
    step.report();
    return null;
  }

  /**
   * Marks a row that has no heartbeat, and makes it due. Only one instance can, and from then on
   * the attempt can no longer commit. The limits are asked on a thread that sends heartbeats.
   */
  void recover(StoredRow stored, Instant heartbeat) {
    CallRecord row = CallRecord.read(stored.data());
    if (row != null
        && database.alone(
            jdbc ->
                table.release(jdbc, stored, row.lostAfter(heartbeat), heartbeat, Stage.RETRY))) {
      Logs.RETRY.info(
          "The durable call "
              + stored.id()
              + " of \""
              + stored.name()
              + "\" has had no heartbeat since "
              + heartbeat
              + ". Its attempt counts as failed.");
    }
  }

  private @Nullable Duration putOff(ClaimedRow claim, CallRecord row, Instant since) {
    CallRecord next = row.putOffAt(since);
    return release(claim, next.write(), pause(next.putOff()));
  }

  private Duration pause(int times) {
    Duration poll = properties.pollInterval();
    return (poll.compareTo(SECOND) < 0 ? poll : SECOND)
        .multipliedBy(Math.min(times, LONGEST_PUT_OFF));
  }

  private static @Nullable Duration release(ClaimedRow claim, byte[] data, Duration delay) {
    return claim.release(data, Instant.now().plusNanos(Durations.nanos(delay))) ? delay : null;
  }

  /** It names the failure by its class, as a message may quote an argument. */
  private static void park(ClaimedRow claim, CallRecord row) {
    if (claim.release(row.write(), RowStates.DEAD)) {
      Logs.RETRY.warn(
          "The durable call %s of \"%s\" is a dead letter after %d attempt%s (%s) on %s. Redrive or discard it."
              .formatted(
                  claim.stored().id(),
                  claim.stored().name(),
                  row.counts().attempts(),
                  row.counts().attempts() == 1 ? "" : "s",
                  String.valueOf(row.outcome()).toLowerCase(Locale.ROOT),
                  row.lastFailure()));
    }
  }

  /** The method, whose fallback runs only while the call is still this instance's to end. */
  private record Fenced(RetriedMethod method, BooleanSupplier mayEnd)
      implements Invoker<ProxyMethodInvocation> {

    @Override
    public @Nullable Object attempt(ProxyMethodInvocation invocation, @Nullable Attempt attempt)
        throws Throwable {
      return method.attempt(invocation, attempt);
    }

    @Override
    public boolean needsAttempt() {
      return method.needsAttempt();
    }

    @Override
    public boolean hasFallback() {
      return method.hasFallback();
    }

    @Override
    public @Nullable Recovery recovery(
        ProxyMethodInvocation invocation,
        @Nullable RetryLimitExceededException limit,
        @Nullable Throwable failure) {
      Recovery recovery = method.recovery(invocation, limit, failure);
      return recovery != null && mayEnd.getAsBoolean() ? recovery : null;
    }
  }
}
