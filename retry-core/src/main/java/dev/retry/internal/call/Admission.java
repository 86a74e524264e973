package dev.retry.internal.call;

import dev.retry.internal.ApiAccess;
import dev.retry.internal.limit.BudgetPermit;
import dev.retry.internal.limit.Circuit;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Dependency;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.limit.Limits;
import dev.retry.internal.limit.Place;
import dev.retry.internal.limit.Places;
import dev.retry.internal.limit.TokenBucket;
import dev.retry.internal.policy.Causes;
import dev.retry.internal.policy.Decider;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.time.Waiter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Says whether the limits let an attempt start, and holds the permits and the place that the
 * attempt was given.
 *
 * <p>It asks in this order: the circuit, the budget's token and turn, a place and the pause, and
 * last the circuit's permit. So a call does not queue for an attempt that would be refused, and a
 * probe starts as soon as it has its permit.
 *
 * <p>A call has one admission from when it first needs one until it ends. A call under no limit has
 * none. Only the thread that owns the call changes it; the volatile fields are read by nested calls
 * and by threads that wake the call.
 */
final class Admission {

  private final @Nullable Dependencies dependencies;

  /** Null in plain Java. */
  private final @Nullable Dependency dependency;

  private final @Nullable EnclosingAttempt enclosing;

  private volatile @Nullable BudgetPermit budgetPermit;
  private volatile @Nullable Place place;
  private volatile Circuit.@Nullable Permit circuitPermit;

  /** The circuit that gave the permit, or that refused one. */
  private @Nullable Circuit circuit;

  /** Whether the permit is that of an enclosing probe, which this attempt cannot cancel. */
  private boolean borrowsProbe;

  private volatile boolean hasQueued;
  private long queuedSince = Call.UNTIMED;
  private boolean closed;

  Admission(
      @Nullable Dependencies dependencies,
      @Nullable String key,
      @Nullable EnclosingAttempt enclosing) {
    this.dependencies = dependencies;
    this.dependency = dependencies == null ? null : dependencies.retain(key);
    this.enclosing = enclosing;
  }

  private Limits limits() {
    return dependency == null ? Limits.NONE : dependency.limits();
  }

  // Before an attempt.

  /**
   * Asks for a retry before its wait begins. Returns null if it is granted, and else why not.
   *
   * @param timeLeft what is left of the call's time limit, or null if it has none
   */
  Hold.@Nullable Reason askToRetry(Policy policy, Duration wait, @Nullable Duration timeLeft) {
    circuit = ApplicableLimits.circuitOf(policy, dependency);
    if (limits().forcedOpen()) {
      return Hold.Reason.FORCED_OPEN;
    }
    if (circuit != null && circuit.isOpen()) {
      return Hold.Reason.CIRCUIT_OPEN;
    }
    if (isOutlastedByPause(policy, wait, timeLeft)) {
      return Hold.Reason.PAUSED;
    }
    return takeToken(policy) ? null : Hold.Reason.NO_BUDGET;
  }

  private boolean isOutlastedByPause(Policy policy, Duration wait, @Nullable Duration timeLeft) {
    if (dependency == null || !limits().shareRetryAfter()) {
      return false;
    }
    Duration pause = dependency.pauseLeft(policy.maxRetryAfter);
    return pause.compareTo(wait) > 0
        && (pause.minus(wait).compareTo(limits().maxQueueTime()) > 0
            || (timeLeft != null && pause.compareTo(timeLeft) > 0));
  }

  private boolean takeToken(Policy policy) {
    TokenBucket budget = ApplicableLimits.budgetOf(policy, dependency);
    budgetPermit = budget == null ? null : BudgetPermit.request(budget, policy.clock);
    return budget == null || budgetPermit != null;
  }

  /**
   * Asks whether the attempt of a waiting caller may start. Returns null if so, and else why not.
   * The call then ends, unless {@link #mustWait} says that it is queued.
   *
   * @param call is asked for the time that it has left, and told of a pause that is skipped
   */
  Hold.@Nullable Reason ask(Policy policy, Call<?> call) {
    Hold.Reason refusal = refusalBeforePlace(policy);
    if (refusal == null && !requestPlace(policy, call)) {
      refusal = Objects.requireNonNull(place).awaited();
    }
    if (refusal == null) {
      return takeCircuitPermit(policy);
    }
    // Mark the call as queued now. A loop checks for a shutdown before it queues, and a
    // shutdown ends only the calls that wait.
    hasQueued = mustWait(refusal);
    return refusal;
  }

  /** As {@link #ask}, for a stored call. It asks for its token only now, and never queues. */
  Hold.@Nullable Reason askWithoutWaiting(Policy policy, boolean isRetry) {
    Hold.Reason refusal = isRetry && !takeToken(policy) ? Hold.Reason.NO_BUDGET : null;
    if (refusal == null) {
      refusal = refusalBeforePlace(policy);
    }
    if (refusal == null && dependency != null && limits().hasQueue()) {
      Place taken = dependency.places().takeForStoredCall(policy.maxRetryAfter);
      place = taken;
      if (taken == null || taken.isPaused()) {
        refusal = dependency.isPaused() ? Hold.Reason.PAUSED : Hold.Reason.NO_PLACE;
      }
    }
    return refusal != null ? refusal : takeCircuitPermit(policy);
  }

  private Hold.@Nullable Reason refusalBeforePlace(Policy policy) {
    circuit = ApplicableLimits.circuitOf(policy, dependency);
    if (limits().forcedOpen()) {
      return Hold.Reason.FORCED_OPEN;
    }
    if (circuit != null
        && circuit.isOpen()
        && enclosingProbe() == null
        && circuit.refuses(policy.clock)) {
      return Hold.Reason.CIRCUIT_OPEN;
    }
    BudgetPermit permit = budgetPermit;
    if (permit != null && permit.isRevoked()) {
      return Hold.Reason.NO_BUDGET;
    }
    return permit == null || permit.takeTurn(this::enclosingPermits) ? null : Hold.Reason.NO_TURN;
  }

  /**
   * Returns true if the attempt has a place or needs none. Otherwise {@link #place} holds its
   * request. This method never waits.
   */
  private boolean requestPlace(Policy policy, Call<?> call) {
    Place known = place;
    if (known != null) {
      if (known.state() == Place.State.QUEUED || known.state() == Place.State.EXPIRED) {
        return false;
      }
      call.countWait(policy.clock, known.skipped());
      if (known.isHeld() && !known.isPaused()) {
        return true;
      }
      releasePlace();
    }
    if (dependency == null || !limits().hasQueue()) {
      return true;
    }
    Places places = dependency.places();
    Place lender = enclosing == null ? null : enclosingPlace(places);
    place = lender == null ? places.tryTake(policy.maxRetryAfter) : null;
    if (place != null) {
      return true;
    }
    Place asked = places.request(lender, policy.maxRetryAfter, patience(policy, call));
    place = asked;
    if (asked.isHeld()) {
      call.countWait(policy.clock, asked.skipped());
      return true;
    }
    // The holder of a place may be waiting for this retry's turn, so the turn must not last.
    startTurn();
    return false;
  }

  /** How long the attempt may still wait, by {@code max-queue-time} and {@code give-up-after}. */
  private Duration patience(Policy policy, Call<?> call) {
    long now = policy.realTime().nanoTime();
    queuedSince = queuedSince == Call.UNTIMED ? now : queuedSince;
    Duration left = limits().maxQueueTime().minusNanos(now - queuedSince);
    Duration callsLeft = call.timeLeft(policy);
    left = callsLeft != null && callsLeft.compareTo(left) < 0 ? callsLeft : left;
    return left.isNegative() ? Duration.ZERO : left;
  }

  private Hold.@Nullable Reason takeCircuitPermit(Policy policy) {
    if (circuit != null) {
      Circuit.Permit permit = circuit.isOpen() ? enclosingProbe() : null;
      borrowsProbe = permit != null;
      circuitPermit = permit != null ? permit : circuit.admit(policy.clock);
      if (circuitPermit == null) {
        return Hold.Reason.CIRCUIT_OPEN;
      }
    }
    queuedSince = Call.UNTIMED;
    if (hasQueued) {
      hasQueued = false; // A volatile write costs a fence, which most attempts can spare.
    }
    startTurn();
    return null;
  }

  /** Takes over the permit of a closed circuit from a first attempt that started without asking. */
  void takeOver(Policy policy, Circuit.Permit permit) {
    circuit = ApplicableLimits.circuitOf(policy, dependency);
    circuitPermit = permit;
  }

  private void startTurn() {
    BudgetPermit permit = budgetPermit;
    if (permit != null) {
      permit.startTurn();
    }
  }

  // A nested call borrows the place, turn and probe of the attempt around it. That attempt cannot
  // end first, so the nested call would wait for them in vain.

  /** Whether this attempt holds anything that a nested call may need. */
  boolean canLend() {
    Circuit.Permit permit = circuitPermit;
    return budgetPermit != null
        || place != null
        || (permit != null && circuit != null && circuit.isProbing(permit));
  }

  private List<BudgetPermit> enclosingPermits() {
    return EnclosingAttempt.admissionsAround(enclosing).stream()
        .map(outer -> outer.budgetPermit)
        .filter(Objects::nonNull)
        .toList();
  }

  private @Nullable Place enclosingPlace(Places places) {
    for (Admission outer : EnclosingAttempt.admissionsAround(enclosing)) {
      Place held = outer.place;
      if (held != null && places.canLend(held)) {
        return held;
      }
    }
    return null;
  }

  private Circuit.@Nullable Permit enclosingProbe() {
    for (Admission outer : EnclosingAttempt.admissionsAround(enclosing)) {
      Circuit.Permit permit = outer.circuitPermit;
      if (permit != null && circuit != null && circuit.isProbing(permit)) {
        return permit;
      }
    }
    return null;
  }

  // While the call is queued.

  /** Whether this answer of {@link #ask} means that the call is queued, and has not ended. */
  boolean mustWait(Hold.Reason reason) {
    Place asked = place;
    boolean forPlace = reason == Hold.Reason.NO_PLACE || reason == Hold.Reason.PAUSED;
    return reason == Hold.Reason.NO_TURN
        || (forPlace && asked != null && asked.state() != Place.State.EXPIRED);
  }

  /**
   * Has {@code askAgain} run once, when it is worth asking again. That task may run under a lock.
   *
   * @param timeLeft what is left of the call's time limit. The waiter is woken when it is over
   */
  void whenWorthAskingAgain(@Nullable Duration timeLeft, Waiter waiter, Runnable askAgain) {
    Place asked = place;
    if (asked != null) {
      asked.whenAnswered(askAgain);
    } else {
      Objects.requireNonNull(budgetPermit).awaitTurn(timeLeft, waiter, askAgain);
    }
  }

  /** Whether the next attempt has had to queue. */
  boolean hasQueued() {
    return hasQueued;
  }

  /** Whether the call's time limit has passed while it waited for a turn. */
  boolean isOverdue() {
    BudgetPermit permit = budgetPermit;
    return permit != null && permit.isOverdue();
  }

  /** What the call is queued for, if that is a place or the end of a pause. */
  Hold.@Nullable Reason queuedFor() {
    Place asked = place;
    return asked == null || !hasQueued ? null : asked.awaited();
  }

  @Nullable Circuit circuit() {
    return circuit;
  }

  // After an attempt.

  /** The dependency has answered, although a stream may go on and keep its place. */
  void answered(Policy policy) {
    count(policy, false, null);
    BudgetPermit permit = budgetPermit;
    if (permit != null) {
      permit.freeTurn();
    }
  }

  /** The attempt has succeeded, and with it the call. */
  void succeeded(Policy policy) {
    count(policy, false, null);
    close();
    ApplicableLimits.reward(policy, dependency);
  }

  /**
   * Pauses the key's other attempts, if the server has asked for a wait and {@code
   * share-retry-after} is on.
   */
  void shareRequestedWait(Policy policy, Throwable failure) {
    if (dependency != null && limits().shareRetryAfter()) {
      Duration wait = Decider.requestedWaitOrNull(policy, failure);
      if (wait != null && wait.compareTo(Duration.ZERO) > 0) {
        dependency.places().pause(wait, policy.maxRetryAfter);
      }
    }
  }

  /**
   * The attempt has not succeeded.
   *
   * @param countsAsFailure false for a hard stop, which shows the circuit that the dependency still
   *     answers
   */
  void failed(Policy policy, boolean countsAsFailure, @Nullable Throwable failure) {
    count(policy, countsAsFailure, failure);
    chargeAndFreePlace();
  }

  /** The attempt was cancelled, so it says nothing about the dependency. */
  void cancelled(Policy policy) {
    Circuit.Permit permit = circuitPermit;
    circuitPermit = null;
    if (permit != null && circuit != null && !borrowsProbe) {
      circuit.forget(permit, policy.clock);
    }
    chargeAndFreePlace();
  }

  private void chargeAndFreePlace() {
    BudgetPermit permit = budgetPermit;
    budgetPermit = null;
    if (permit != null) {
      permit.charge();
    }
    releasePlace();
  }

  private void count(Policy policy, boolean failed, @Nullable Throwable failure) {
    Circuit.Permit permit = circuitPermit;
    if (permit != null && circuit != null) {
      circuitPermit = null;
      boolean counts = failed && !isOwnRefusal(circuit, permit, failure);
      String change = circuit.count(permit, counts, policy.clock);
      if (change != null) {
        circuitChanged(policy, circuit.isOpen(), change);
      }
    }
    Place held = place;
    if (held != null && !failed) {
      held.answered();
    }
  }

  /**
   * Whether a probe has failed only because the circuit refused a call inside it. That happens when
   * the inner call starts on another thread, and counting it would keep the circuit open for ever.
   */
  private static boolean isOwnRefusal(
      Circuit circuit, Circuit.Permit permit, @Nullable Throwable failure) {
    return circuit.isProbing(permit)
        && Causes.any(failure, link -> ApiAccess.get().isRefusalBy(link, circuit));
  }

  private void circuitChanged(Policy policy, boolean isOpen, String change) {
    if (dependency != null && isOpen) {
      dependency.places().dismissAll();
    } else if (dependency != null) {
      dependency.recovered();
    }
    CircuitLog.write(policy, dependencies, dependency, isOpen, change);
  }

  private void releasePlace() {
    Place held = place;
    if (held != null) {
      place = null;
      held.release();
    }
  }

  /** The call has ended. Gives back whatever it still holds; a retry that never ran is refunded. */
  void close() {
    if (closed) {
      return;
    }
    closed = true;
    BudgetPermit permit = budgetPermit;
    if (permit != null) {
      budgetPermit = null;
      permit.refund();
    }
    releasePlace();
    if (dependency != null) {
      dependency.release();
    }
  }
}
