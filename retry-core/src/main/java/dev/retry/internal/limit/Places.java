package dev.retry.internal.limit;

import dev.retry.internal.Clock;
import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The queue in which the attempts of one key wait for a place ({@code max-concurrent}) and for the
 * end of a pause ({@code share-retry-after}). First come, first served.
 *
 * <p>While nobody waits and there is no pause, taking and freeing a place are one atomic operation
 * each. Everything else happens under a lock, which is never held while the user's code runs.
 *
 * <p>A nested attempt borrows the place of the attempt around it. The borrowers of one place form a
 * queue of this same class, with room for one. Those who wait in it also get the places that nobody
 * else waits for.
 */
public final class Places {

  /** A place is kept this long for a stored call, which first has to be fetched from its table. */
  private static final Duration KEPT_FOR = Duration.ofMillis(500);

  private final Dependencies strategy;

  /** The queue of the key itself, whose lock and pause all of its loans share. */
  private final Places root;

  /** The place that this queue lends out, or null for the root. */
  private final @Nullable Place lent;

  private final AtomicInteger taken = new AtomicInteger();

  /** Whether anything waits or is paced, so that every request has to take the lock. */
  private volatile boolean busy;

  private volatile @Nullable SharedPause pause;
  private final Set<Place> queue = new LinkedHashSet<>();

  /** The loans that have borrowers waiting. Only the root has any. */
  private final Set<Places> busyLoans = new LinkedHashSet<>();

  /** Stands in for the stored calls, which wait in their table. They get every second place. */
  private @Nullable Place storedCalls;

  private boolean isStoredCallsTurn = true;
  private @Nullable Future<?> timer;
  private long timerAt;

  Places(Dependencies strategy) {
    this.strategy = strategy;
    this.root = this;
    this.lent = null;
  }

  private Places(Place lent) {
    this.strategy = lent.owner.strategy;
    this.root = lent.owner.root;
    this.lent = lent;
  }

  private int size() {
    return lent == null ? strategy.limits().maxConcurrent() : 1;
  }

  /** Takes a place if one is free and nobody is ahead. Returns null otherwise. */
  public @Nullable Place tryTake(Duration longestPause) {
    return !busy && reserve()
        ? new Place(this, Durations.nanos(longestPause), Place.State.GRANTED)
        : null;
  }

  private boolean reserve() {
    int most = size();
    for (int now = taken.get(); now < most; now = taken.get()) {
      if (taken.compareAndSet(now, now + 1)) {
        return true;
      }
    }
    return false;
  }

  /** Whether an attempt that is nested in the holder of this place can borrow it. */
  public boolean canLend(Place place) {
    return place.owner.root == this && place.isHeld();
  }

  /**
   * Asks for a place. The answer is granted, queued, or expired if the attempt is known to have no
   * time for the wait.
   *
   * @param lender the place of an enclosing attempt, or null
   * @param patience the longest that the attempt may wait
   */
  public Place request(@Nullable Place lender, Duration longestPause, Duration patience) {
    synchronized (root) {
      if (lender == null || !(lender.leaveGranted(Place.State.LENT) || lender.isHeld())) {
        return enqueue(longestPause, patience);
      }
      if (lender.loan == null) {
        lender.loan = new Places(lender);
      }
      return lender.loan.enqueue(longestPause, patience);
    }
  }

  private Place enqueue(Duration longestPause, Duration patience) {
    var place = new Place(this, Durations.nanos(longestPause), Place.State.QUEUED);
    place.deadline = realTime().nanoTime() + Durations.nanos(patience);
    if (isOutlastedByPause(place)) {
      place.state = Place.State.EXPIRED;
      return place;
    }
    boolean othersWait = !queue.isEmpty();
    queue.add(place);
    markBusy(); // From now on, whoever frees a place looks at the queue.
    try {
      serveOrSetTimer(place, othersWait, patience);
    } catch (OutOfMemoryError noTimerThread) {
      place.release(); // The call never learns of this request, so it could not give a place back.
      throw noTimerThread;
    }
    return place;
  }

  private void serveOrSetTimer(Place place, boolean othersWait, Duration patience) {
    // Looking at the whole queue for each newcomer would take quadratic time during a pause.
    if (!othersWait || mayPass(queue.iterator().next()) || mayPass(place)) {
      dispatch();
    } else {
      wakeWhenPauseAllows(place);
    }
    if (place.state == Place.State.QUEUED && patience.isZero()) {
      expire(place);
    } else if (place.state == Place.State.QUEUED) {
      place.timer = realTime().schedule(patience, () -> expire(place));
    }
  }

  /** Takes a place for a stored call, which cannot queue. Returns null if it gets none now. */
  public synchronized @Nullable Place takeForStoredCall(Duration longestPause) {
    Place kept = storedCalls;
    if (kept != null && kept.state == Place.State.GRANTED) {
      storedCalls = null;
      stopTimer(kept);
      markBusy();
      return kept;
    }
    var place = new Place(this, Durations.nanos(longestPause), Place.State.QUEUED);
    return queue.isEmpty() && mayPass(place) && grant(place) ? place : null;
  }

  /**
   * How many stored calls could start now. If none could, the next place that is their turn is kept
   * for them, and {@code onKept} is told. Without that task, no place is kept.
   */
  synchronized Readiness readinessForStoredCalls(Duration longestPause, @Nullable Runnable onKept) {
    var probe = new Place(this, Durations.nanos(longestPause), Place.State.QUEUED);
    int room = size() == Limits.UNLIMITED ? Limits.UNLIMITED : size() - taken.get();
    int free = queue.isEmpty() && mayPass(probe) ? Math.min(room, paceAllows(probe)) : 0;
    boolean isKept = storedCalls != null && storedCalls.state == Place.State.GRANTED;
    if (free > 0 || isKept) {
      return Readiness.upTo(isKept && free < Limits.UNLIMITED ? Math.max(0, free) + 1 : free);
    }
    if (onKept != null) {
      probe.onAnswer = onKept;
      storedCalls = probe;
      markBusy();
      dispatch();
    }
    if (probe.state == Place.State.GRANTED) {
      return Readiness.upTo(1);
    }
    long paused = pauseLeftFor(probe.longestPause);
    return Readiness.held(
        paused > 0 ? Hold.forNanos(Hold.Reason.PAUSED, paused) : Hold.of(probe.awaited()));
  }

  void whenAnswered(Place place, Runnable task) {
    synchronized (root) {
      if (place.state == Place.State.QUEUED) {
        place.onAnswer = task;
      } else {
        task.run();
      }
    }
  }

  // Giving places out.

  /** Gives the free places to those who have waited longest and whom no pause holds back. */
  private void dispatch() {
    if (isStoredCallsTurn) {
      offerToStoredCalls();
    }
    for (Iterator<Place> waiting = queue.iterator(); waiting.hasNext(); ) {
      Place next = waiting.next();
      if (!mayPass(next)) {
        wakeWhenPauseAllows(next);
        if (pauseLeftFor(next.longestPause) <= 0) {
          break; // The pace is used up, and those behind would find the same.
        }
      } else if (grant(next)) {
        waiting.remove();
        isStoredCallsTurn = true;
        offerToStoredCalls();
      } else {
        break;
      }
    }
    offerToStoredCalls();
    markBusy();
    root.offerToBorrowers();
  }

  /**
   * Gives the places that nobody else waits for to nested attempts whose lender is lent to another.
   */
  private void offerToBorrowers() {
    if (!queue.isEmpty() || busyLoans.isEmpty()) {
      return;
    }
    for (Places loan : List.copyOf(busyLoans)) {
      while (loan.taken.get() > 0 && !loan.queue.isEmpty()) {
        Place next = loan.queue.iterator().next();
        if (!mayPass(next)) {
          wakeWhenPauseAllows(next);
          break;
        }
        if (!grant(next)) {
          return;
        }
        next.owner = this;
        loan.queue.remove(next);
        loan.markBusy();
      }
    }
  }

  private void offerToStoredCalls() {
    Place standIn = storedCalls;
    if (standIn == null || standIn.state != Place.State.QUEUED) {
      return;
    }
    if (!mayPass(standIn)) {
      wakeWhenPauseAllows(standIn);
    } else if (grant(standIn)) {
      isStoredCallsTurn = false;
      standIn.timer = realTime().schedule(KEPT_FOR, () -> stopKeeping(standIn));
    }
  }

  /** Frees the place that is kept for stored calls, if there is one, before its time is over. */
  public synchronized void giveBackKeptPlace() {
    Place kept = storedCalls;
    if (kept != null && kept.state == Place.State.GRANTED) {
      stopTimer(kept);
      stopKeeping(kept);
    }
  }

  private synchronized void stopKeeping(Place kept) {
    if (storedCalls == kept) {
      storedCalls = null;
      release(kept);
    }
  }

  private boolean grant(Place place) {
    if (!reserve()) {
      place.waitedForPause = false;
      return false;
    }
    SharedPause pacing = pause;
    if (pacing != null) {
      pacing.attemptStarted();
      place.pacedBy = pacing;
    }
    answer(place, Place.State.GRANTED);
    return true;
  }

  private static void answer(Place place, Place.State state) {
    place.state = state;
    stopTimer(place);
    Runnable task = place.onAnswer;
    place.onAnswer = null;
    if (task != null) {
      task.run();
    }
  }

  private static void stopTimer(Place place) {
    if (place.timer != null) {
      place.timer.cancel(false);
    }
  }

  private void markBusy() {
    if (pause != null && pause.isOver(strategy.clock().nanoTime())) {
      pause = null;
    }
    busy = !queue.isEmpty() || !busyLoans.isEmpty() || storedCalls != null || pause != null;
    if (lent != null && (busy ? root.busyLoans.add(this) : root.busyLoans.remove(this))) {
      root.markBusy();
    }
  }

  // The pause.

  /**
   * Makes every attempt wait, because the server has asked one call to wait so long.
   *
   * @param longestPause the longest wait that this call itself obeys
   */
  public synchronized void pause(Duration wait, Duration longestPause) {
    long now = strategy.clock().nanoTime();
    SharedPause running = pause;
    if (running == null || running.isOver(now)) {
      running = new SharedPause(now, Durations.nanos(wait));
    } else {
      running.renew(now, Durations.nanos(wait));
    }
    running.noteCaller(Durations.nanos(longestPause));
    pause = running;
    for (Places each : withLoans()) {
      each.removeFromQueue(each::isOutlastedByPause, Place.State.EXPIRED);
      each.dispatch();
    }
  }

  /** Whether a wait that the server asked for still binds any of the calls that have met it. */
  synchronized boolean isPaused() {
    SharedPause running = pause;
    return running != null && running.bindsAnyCaller(strategy.clock().nanoTime());
  }

  /**
   * The nanoseconds for which the pause still binds a call that obeys one response for at most so
   * many. The result is zero or less if the pause does not bind that call.
   */
  long pauseLeftFor(long longestPause) {
    SharedPause running = root.pause;
    if (running == null) {
      return 0;
    }
    synchronized (root) {
      running.noteCaller(longestPause);
      return running.endFor(longestPause) - strategy.clock().nanoTime();
    }
  }

  private boolean isOutlastedByPause(Place place) {
    long left = pauseLeftFor(place.longestPause);
    place.waitedForPause |= left > 0;
    return left > 0 && left > place.deadline - realTime().nanoTime();
  }

  /** Whether the pause lets this request start now. A virtual clock skips what is left of it. */
  private boolean mayPass(Place place) {
    long left = pauseLeftFor(place.longestPause);
    if (left > 0 && strategy.clock() instanceof Clock.Skipping skipping) {
      skipping.sleep(Duration.ofNanos(left), () -> false);
      place.skippedNanos += left;
      left = 0;
    }
    return left <= 0 && paceAllows(place) > 0;
  }

  /** A loan has no pause of its own, so a borrower is not paced. Its lender already is. */
  private int paceAllows(Place place) {
    SharedPause pacing = pause;
    return pacing == null
        ? Limits.UNLIMITED
        : pacing.available(place.longestPause, strategy.clock().nanoTime());
  }

  private void wakeWhenPauseAllows(Place place) {
    SharedPause running = root.pause;
    if (running == null) {
      return;
    }
    place.waitedForPause = true;
    long now = strategy.clock().nanoTime();
    long at = running.nextChanceFor(place.longestPause, now);
    if (timer == null || at - timerAt < 0) {
      if (timer != null) {
        timer.cancel(false);
      }
      timerAt = at;
      timer = realTime().schedule(Duration.ofNanos(Math.max(0, at - now)), this::onTimer);
    }
  }

  private void onTimer() {
    synchronized (root) {
      timer = null;
      dispatch();
    }
  }

  void answered(Place place) {
    synchronized (root) {
      stopPacing(place, true);
      dispatch();
    }
  }

  private static void stopPacing(Place place, boolean answered) {
    if (place.pacedBy != null) {
      place.pacedBy.attemptEnded(answered);
      place.pacedBy = null;
    }
  }

  // Taking places back, and leaving the queue.

  void release(Place place) {
    if (lent == null && place.pacedBy == null && place.leaveGranted(Place.State.RELEASED)) {
      taken.decrementAndGet();
      if (busy) {
        synchronized (this) {
          dispatch();
        }
      }
      return;
    }
    synchronized (root) {
      place.owner.releaseUnderLock(place); // A borrower may have changed its owner just now.
    }
  }

  private void releaseUnderLock(Place place) {
    boolean wasHeld = place.isHeld();
    place.onAnswer = null;
    answer(place, Place.State.RELEASED);
    queue.remove(place);
    stopPacing(place, false);
    if (wasHeld && place.loan == null) {
      taken.decrementAndGet();
    } else if (wasHeld && place.loan != null) {
      place.loan.returnLoanIfUnused();
    }
    if (wasHeld) {
      dispatch();
    }
    markBusy();
    returnLoanIfUnused();
  }

  /** A place stays taken until both its holder and all of its borrowers have ended. */
  private void returnLoanIfUnused() {
    if (lent != null
        && lent.loan == this
        && !lent.isHeld()
        && taken.get() == 0
        && queue.isEmpty()) {
      lent.loan = null;
      lent.owner.taken.decrementAndGet();
      lent.owner.dispatch();
      lent.owner.returnLoanIfUnused();
    }
  }

  private void expire(Place place) {
    synchronized (root) {
      if (place.state == Place.State.QUEUED && place.waitedForPause && mayPass(place)) {
        dispatch(); // The pause has ended at this very moment.
      }
      if (queue.remove(place)) {
        answer(place, Place.State.EXPIRED);
        markBusy();
        returnLoanIfUnused();
      }
    }
  }

  /** Has every waiting call ask again, so that it learns that the circuit is open. */
  public synchronized void dismissAll() {
    withLoans().forEach(each -> each.removeFromQueue(place -> true, Place.State.DISMISSED));
  }

  /** Applies new limits to those who wait. */
  synchronized void limitsChanged() {
    if (!strategy.limits().shareRetryAfter()) {
      pause = null;
    }
    if (strategy.limits().forcedOpen()) {
      dismissAll();
    }
    withLoans().forEach(Places::dispatch);
  }

  private void removeFromQueue(Predicate<Place> which, Place.State state) {
    for (Iterator<Place> waiting = queue.iterator(); waiting.hasNext(); ) {
      Place next = waiting.next();
      if (which.test(next)) {
        waiting.remove();
        answer(next, state);
      }
    }
    markBusy();
    returnLoanIfUnused();
  }

  private List<Places> withLoans() {
    List<Places> all = new ArrayList<>(busyLoans);
    all.add(this);
    return all;
  }

  /** How many places are taken now. */
  public int taken() {
    return taken.get();
  }

  private Clock realTime() {
    return Clock.realTime(strategy.clock());
  }
}
