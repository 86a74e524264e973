package dev.retry.internal.limit;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's request for a place, and then the place itself. The lock of its {@link Places}
 * guards the fields, except that the attempt's own thread may read the state.
 */
public final class Place {

  /** Where the request stands. */
  public enum State {
    QUEUED,
    GRANTED,
    /** The place is granted, and a nested attempt has asked to borrow it. */
    LENT,
    /** The request has left the queue without a place, and its call has to ask again. */
    DISMISSED,
    /** The call cannot start in time. */
    EXPIRED,
    RELEASED
  }

  private static final AtomicReferenceFieldUpdater<Place, State> STATE =
      AtomicReferenceFieldUpdater.newUpdater(Place.class, State.class, "state");

  /** The queue that gives the place. It changes if a borrower gets a place of its own. */
  volatile Places owner;

  /** The longest time for which this call obeys one response, in nanoseconds. */
  final long longestPause;

  volatile State state;

  /** The pause whose pace counts this attempt, if any. */
  @Nullable SharedPause pacedBy;

  /** The reading of real time at which the request expires. */
  long deadline;

  long skippedNanos;
  boolean waitedForPause;
  @Nullable Runnable onAnswer;
  @Nullable Future<?> timer;

  /** The queue of the nested attempts that borrow this place. It is made when one first asks. */
  @Nullable Places loan;

  Place(Places owner, long longestPause, State state) {
    this.owner = owner;
    this.longestPause = longestPause;
    this.state = state;
  }

  public State state() {
    return state;
  }

  /** Whether the attempt has its place. */
  public boolean isHeld() {
    State now = state;
    return now == State.GRANTED || now == State.LENT;
  }

  /** Decides the race between the holder, who frees the place without a lock, and a borrower. */
  boolean leaveGranted(State next) {
    return STATE.compareAndSet(this, State.GRANTED, next);
  }

  /** What the request waits for, or waited for in vain. */
  public Hold.Reason awaited() {
    return waitedForPause ? Hold.Reason.PAUSED : Hold.Reason.NO_PLACE;
  }

  /** How much of a pause a virtual clock has skipped for this request. */
  public Duration skipped() {
    return Duration.ofNanos(skippedNanos);
  }

  /**
   * Has the task run once, as soon as the request is no longer queued. The task runs under a lock,
   * so it must be quick, and must not run the user's code.
   */
  public void whenAnswered(Runnable task) {
    owner.whenAnswered(this, task);
  }

  /** Whether a pause has begun since the place was granted. */
  public boolean isPaused() {
    return owner.pauseLeftFor(longestPause) > 0;
  }

  /** The dependency has answered the attempt. After a pause, that lets more attempts start. */
  public void answered() {
    if (pacedBy != null) {
      owner.answered(this);
    }
  }

  /** Gives the place back, or leaves the queue. */
  public void release() {
    owner.release(this);
  }
}
