package dev.retry.durable.internal.turn;

import dev.retry.durable.internal.store.DueRows.Queue;
import dev.retry.durable.internal.store.Stage;
import dev.retry.internal.limit.Hold;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls of one name and key that seem to be due. A claim finds out whether they still are. */
final class Lane {

  /** Stands in for the key in the lane of all calls of a name whose deadline has passed. */
  static final String EXPIRED = "\0expired";

  private static final Stage[] STAGES = Stage.values();

  /** Lanes for which this is equal share a budget, a circuit, places and a pause. */
  record LimitsKey(String strategy, @Nullable String keyColumn) {}

  final DurableName name;
  final @Nullable String keyColumn;
  final LimitsKey limitsKey;
  final Set<Stage> stages = EnumSet.noneOf(Stage.class);

  /** The key itself, once it has been needed. */
  @Nullable String key;

  /** The turns of this lane that have not ended. */
  int running;

  /** Why none of the lane's calls could start when it was last asked, or null. */
  @Nullable Hold hold;

  /** Since when a limit has kept the lane waiting, apart from probes. Null if none has. */
  @Nullable Long heldSince;

  /** When the lane was last found to be held. Null if it never was. */
  @Nullable Instant lastHeld;

  /** The stage of the latest claim. A lane that is only asked does not use up a stage's turn. */
  Stage lastServed = STAGES[STAGES.length - 1];

  Lane(DurableName name, @Nullable String keyColumn) {
    this.name = name;
    this.keyColumn = keyColumn;
    this.limitsKey = new LimitsKey(name.strategy(), keyColumn);
  }

  boolean isOfExpiredCalls() {
    return EXPIRED.equals(keyColumn);
  }

  Queue queue(Stage stage) {
    return new Queue(name.name(), keyColumn, stage);
  }

  /** First attempts and retries take turns, so that a backlog of either does not stop the other. */
  @SuppressWarnings("EnumOrdinal") // Any fixed order will do.
  @Nullable Stage nextStage(boolean retriesMayStart) {
    for (int i = 1; i <= STAGES.length; i++) {
      Stage stage = STAGES[(lastServed.ordinal() + i) % STAGES.length];
      if (stages.contains(stage) && (retriesMayStart || stage == Stage.FIRST_ATTEMPT)) {
        return stage;
      }
    }
    return null;
  }
}
