package dev.retry.durable.internal.run;

import dev.retry.Attempt;
import dev.retry.Outcome;
import dev.retry.RetryLimitExceededException;
import dev.retry.durable.internal.context.CallContext;
import dev.retry.durable.internal.method.DurableMethod;
import dev.retry.durable.internal.run.StepRunner.DueAgain;
import dev.retry.durable.internal.run.StepRunner.Result;
import dev.retry.durable.internal.store.CallRecord;
import dev.retry.durable.internal.store.CallRecord.Failure;
import dev.retry.durable.internal.store.CallRecord.PastAttempt;
import dev.retry.durable.internal.store.Stage;
import dev.retry.durable.internal.turn.Turn;
import dev.retry.internal.Clock;
import dev.retry.internal.Engine;
import dev.retry.internal.policy.BuiltInStrategy;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.StepResult;
import dev.retry.internal.spi.StoredCallProgress;
import dev.retry.internal.time.Durations;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.spring.strategy.CallKind;
import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.beans.BeansException;

/** Has the core make one step of a stored call, and writes down what came of it. */
final class CallStep {

  private final StepRunner runner;
  private final DurableMethod method;
  private final ClaimedRow claim;
  private final CallRecord record;
  private final Turn turn;
  private final CallContext.Scope scope;
  private final TransactionalRemoval removal;

  private Instant began = Instant.now();
  private boolean attempted;

  /** Null until the attempt has ended. A fallback's time is not the attempt's. */
  private @Nullable Duration attemptTook;

  CallStep(
      StepRunner runner,
      DurableMethod method,
      ClaimedRow claim,
      CallRecord record,
      Turn turn,
      CallContext.Scope scope) {
    this.runner = runner;
    this.method = method;
    this.claim = claim;
    this.record = record;
    this.turn = turn;
    this.scope = scope;
    this.removal =
        new TransactionalRemoval(
            method,
            claim,
            this::succeeded,
            runner.open,
            runner.table.database(),
            runner.transactions);
  }

  Result run() {
    DurableMethod.Call call;
    try {
      call = method.prepare(record.arguments(), removal::around, removal::inside);
    } catch (BeansException unready) {
      method.warnOnce(
          "has a bean that cannot be made, so its calls are put off until it can.", unready);
      CallRecord next = record.putOffAt(began);
      return StepRunner.putOff(claim, next.write(), record.key(), runner.pause(next.putOff()));
    } catch (IOException | RuntimeException | LinkageError unfit) {
      CallRecord failed = record.failedWith(runner.failures.of(unfit));
      String reason =
          FailureReports.reason("its arguments do not fit the method", failed.failure(), null);
      return makeDeadLetter(failed.dead(record.counts(), Outcome.HARD_STOP, reason, false, null));
    }
    began = Instant.now();
    Engine engine = call.method().engine();
    long start = Clock.commonTime(engine.clock());
    StepResult step = step(engine, call);
    if (step instanceof StepResult.Again again) {
      return waitForNextAttempt(again, engine.clock(), start);
    } else if (step instanceof StepResult.Held) {
      attempted = false; // An attempt that shutdown has interrupted does not count.
      Stage stage = record.counts().attempts() == 0 ? Stage.FIRST_ATTEMPT : Stage.HELD_RETRY;
      return release(record.heldSince(began), Duration.ZERO, stage);
    }
    Result result =
        step instanceof StepResult.Dead dead ? die(dead) : finish((StepResult.Done) step);
    if (result.written()) {
      step.report();
    }
    return result;
  }

  private StepResult step(Engine engine, DurableMethod.Call call) {
    Instant deadline = record.deadline();
    var progress =
        new StoredCallProgress(
            claim.row().id(),
            record.key(),
            record.counts(),
            record.elapsedAt(began),
            deadline == null ? null : Duration.between(began, deadline),
            deadline == null && isLimitedOnlyByDeadline(call.method()),
            () -> standInForLastFailure(call.method()),
            claim::wasInterruptedByUs);
    var invoker = new Fenced(call.method());
    if (record.lost() > 0) {
      return engine.lost(invoker, call.invocation(), progress, new AttemptLostException());
    }
    // A row that is behind others in its line is claimed only when its deadline has passed.
    return claim.row().isBehindOthers() || (deadline != null && began.isAfter(deadline))
        ? engine.expire(invoker, call.invocation(), progress)
        : engine.step(invoker, call.invocation(), progress);
  }

  /**
   * Whether only a deadline would end this method's calls. A row has no deadline if it was
   * redriven, or was stored before the method declared one. Such a row would be retried for ever.
   */
  private boolean isLimitedOnlyByDeadline(RetriedMethod retried) {
    if (!method.declaration().hasDeadline()) {
      return false;
    }
    var settings = retried.strategy().resolved().appliedTo(CallKind.STORED_WITH_DEADLINE);
    boolean stopsByItself =
        settings.strategy() instanceof BuiltInStrategy waits && !waits.isEndless();
    return !stopsByItself && !settings.applies("max-attempts") && settings.giveUpAfter() == null;
  }

  private @Nullable Throwable standInForLastFailure(RetriedMethod retried) {
    Failure last = record.failure();
    return last == null ? null : retried.standInFor(last.classes());
  }

  private Result waitForNextAttempt(StepResult.Again again, Clock clock, long start) {
    CallRecord next = afterAttempt(again.tally(), again.failure());
    Duration delay = Duration.ofNanos(Durations.nanos(again.delay()));
    Duration elapsed = record.elapsedAt(began).plusNanos(Clock.commonTime(clock) - start);
    if (!(clock instanceof VirtualClock)) {
      return release(next.waiting(again.tally(), elapsed, Instant.now()), delay, Stage.RETRY);
    }
    if (!delay.isZero()) {
      clock.sleep(delay, () -> false);
    }
    next = next.skipping(delay).waiting(again.tally(), elapsed.plus(delay), null);
    return release(next, Duration.ZERO, Stage.RETRY);
  }

  private Result release(CallRecord next, Duration delay, Stage stage) {
    Instant due = Instant.now().plus(delay);
    boolean written = claim.release(next, due, stage);
    return new Result(attempted, written, written ? new DueAgain(record.key(), stage, due) : null);
  }

  private Result finish(StepResult.Done done) {
    CallRecord ended = record;
    if (done.outcome() == Outcome.SUCCESS) {
      ended = succeeded();
    } else if (!record.keep().isZero() || done.failure() != null) {
      ended = afterAttempt(done.tally(), done.failure()).done(done.tally(), done.outcome());
    }
    return new Result(attempted, removal.isDone() || claim.finish(ended), null);
  }

  /** The record of a call whose attempt has succeeded. Only a call that is kept needs a new one. */
  private CallRecord succeeded() {
    if (record.keep().isZero()) {
      return record;
    }
    var counts = new AttemptCounts(record.counts().attempts() + 1, record.counts().cases());
    var attempt = new PastAttempt(counts.attempts(), began, took(), null, null);
    return record.attempted(attempt, null).done(counts, Outcome.SUCCESS);
  }

  private Result die(StepResult.Dead dead) {
    CallRecord failed = afterAttempt(dead.tally(), dead.failure());
    Throwable thrown = dead.fallbackFailure();
    String fallbackFailure = thrown == null ? null : thrown.getClass().getName();
    String reason = FailureReports.reason(dead.reason(), failed.failure(), fallbackFailure);
    // A fallback that only passes the limit on must not hide the real failure.
    boolean isOwnFailure =
        !(thrown instanceof RetryLimitExceededException) || failed.failure() == null;
    return makeDeadLetter(
        failed.dead(
            dead.tally(),
            dead.outcome(),
            reason,
            dead.committed(),
            isOwnFailure ? fallbackFailure : null));
  }

  private Result makeDeadLetter(CallRecord letter) {
    boolean written = claim.makeDeadLetter(letter);
    if (written) {
      runner.deadLetters.add(claim.row(), letter);
    }
    return new Result(attempted, written, null);
  }

  /** The record with this step's failed attempt in it, if the step has counted one. */
  private CallRecord afterAttempt(AttemptCounts counts, @Nullable Throwable failure) {
    if (failure == null) {
      return record;
    }
    scope.failed(failure);
    Failure report = runner.failures.of(failure);
    // Of an attempt whose process died, only the last heartbeat is known. Its row is due since
    // then.
    boolean lost = !attempted && !claim.row().isBehindOthers();
    return record.attempted(
        new PastAttempt(
            counts.attempts(),
            lost ? claim.row().due() : began,
            attempted ? took() : Duration.ZERO,
            report.classes().get(0),
            report.numericStatus()),
        report);
  }

  private Duration took() {
    return attemptTook != null ? attemptTook : Duration.between(began, Instant.now());
  }

  /**
   * Calls the retried method and times the attempt. It lets the fallback run only while this
   * instance still owns the row.
   */
  private final class Fenced implements Invoker<ProxyMethodInvocation> {

    private final RetriedMethod retried;

    Fenced(RetriedMethod retried) {
      this.retried = retried;
    }

    @Override
    public @Nullable Object attempt(ProxyMethodInvocation invocation, @Nullable Attempt attempt)
        throws Throwable {
      attempted = true;
      turn.admitted();
      try {
        return retried.attempt(invocation, attempt);
      } finally {
        attemptTook = took();
      }
    }

    @Override
    public boolean needsAttempt() {
      return retried.needsAttempt();
    }

    @Override
    public boolean hasFallback() {
      return retried.hasFallback();
    }

    @Override
    public @Nullable Recovery recovery(
        ProxyMethodInvocation invocation,
        @Nullable RetryLimitExceededException limit,
        @Nullable Throwable failure) {
      turn.admitted(); // A fallback needs no place, so other calls need not wait for it.
      Recovery recovery = retried.recovery(invocation, limit, failure);
      // If the row was lost twice in a row, the fallback may be what kills the process.
      return recovery != null && record.lost() < 2 && claim.isStillOurs() ? recovery : null;
    }
  }
}
