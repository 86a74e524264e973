package dev.retry.durable;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The bean that finds, runs and cancels the {@link Durable} calls of all instances.
 *
 * <pre>{@code
 * calls.cancel(calls.idOf("remind", orderId));
 * }</pre>
 *
 * <p>A change to one call is part of the caller's transaction, if there is one.
 */
public interface DurableCalls {

  /**
   * The id that a call of this name has when {@link Durable#unique} gives this value, whether or
   * not such a call is stored.
   *
   * @param unique a text, a number, an enum or a {@code UUID}
   */
  String idOf(String name, Object unique);

  /** Empty if no such call was stored, or if it has finished and is no longer kept. */
  Optional<DurableCall> find(String id);

  /**
   * A page of the calls that match, in the order of their ids.
   *
   * <p>A page leaves the arguments of a call of more than 16 kB in the table. Such a call reads
   * them when you ask for them, and throws an {@code IllegalStateException} if it has been deleted
   * by then.
   *
   * @param afterId the last id of the page before, or null for the first page
   * @param limit at least 1
   */
  List<DurableCall> list(CallFilter filter, @Nullable String afterId, int limit);

  /**
   * Makes a waiting call due, or redrives a dead letter with a fresh count of attempts and time.
   * The call overtakes no call of its line, and no open circuit.
   *
   * @return false if there is no such call, or if it is running or done
   * @throws IllegalStateException if a later version of this library wrote the call
   */
  boolean runNow(String id);

  /**
   * Deletes a call in any state. A running attempt is interrupted when its instance notices, is not
   * repeated, and cannot commit where exactly once holds.
   *
   * @return whether there was such a call
   */
  boolean cancel(String id);

  /**
   * Does {@link #runNow(String)} for all calls that match, in batches that commit on their own. It
   * skips calls whose {@link Durable#delay} has not passed and dead letters that died of a commit.
   * It redrives the dead letters of a line in their order.
   *
   * @param filter it must have a state
   * @return how many calls were made due
   */
  long runNow(CallFilter filter);

  /**
   * Does {@link #cancel(String)} for all calls that match, in batches that commit on their own.
   *
   * @param filter it must have a state
   * @return how many calls were deleted
   */
  long cancel(CallFilter filter);

  /**
   * Makes one attempt of each call that is due now, on the calling thread and outside its
   * transaction. Holds and lines apply. With {@code retry.durable.threads: 0}, a test steps through
   * a schedule with {@link #runNow(String)} and this method.
   *
   * @return how many attempts were made
   */
  int runDue();
}
