package dev.retry.durable.internal.turn;

import dev.retry.durable.internal.store.Stage;
import dev.retry.durable.internal.store.StoredRow;

/**
 * A claimed row and the thread that it may use. Its methods allocate nothing, so that the thread is
 * given back even when the heap is full.
 */
public final class Turn {

  final Lane lane;
  final long claimedAt = System.nanoTime();
  private final StoredRow row;
  private final FairTurns turns;
  private final boolean wasHeld;

  volatile boolean begun;
  volatile boolean admitted;
  volatile boolean ended;

  Turn(StoredRow row, Lane lane, FairTurns turns) {
    this.row = row;
    this.lane = lane;
    this.turns = turns;
    this.wasHeld =
        row.stage() == Stage.HELD_RETRY
            || (lane.lastHeld != null && row.due().isBefore(lane.lastHeld));
  }

  public StoredRow row() {
    return row;
  }

  /**
   * Whether the call has been held since it fell due. Its stage does not always tell, because a
   * recovered row and a retry that the first release wrote go with the first attempts.
   */
  public boolean wasHeld() {
    return wasHeld;
  }

  /** A thread has taken this turn up. */
  public void begin() {
    begun = true;
  }

  /** The attempt has got its place, token and permit, so the strategy's limits now count it. */
  public void admitted() {
    admitted = true;
    turns.onAdmission();
  }

  public void end() {
    ended = true;
    turns.wake();
  }
}
