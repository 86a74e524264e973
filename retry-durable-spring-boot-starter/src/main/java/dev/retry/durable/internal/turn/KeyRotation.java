package dev.retry.durable.internal.turn;

import dev.retry.durable.internal.store.DueRows;
import dev.retry.durable.internal.store.Stage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The lanes of one name, in the order of their turns: first those with nothing running, by how long
 * they have waited, and then the others, by how few they have running.
 *
 * <p>Its memory is bounded. While more keys are due than it can hold, a key leaves after its turn,
 * and a scan of this name alone brings the others in, in the order in which their rows fell due.
 */
final class KeyRotation {

  private static final int MOST_LANES = 2000;

  final DurableName name;

  /** The turns of this name that have not ended. */
  int running;

  /** The number of this name's latest turn among the turns of all names. */
  long lastTurn;

  private final Map<@Nullable String, Lane> lanes = new HashMap<>();
  private final Set<Lane> idle = new LinkedHashSet<>();
  private final Set<Lane> busy = new LinkedHashSet<>();
  private final Set<Lane> held = new LinkedHashSet<>();
  private final DueScan catchUp;

  /** Rows that fell due after this may belong to keys for which there was no room. */
  private @Nullable Instant missedAfter;

  KeyRotation(DurableName name, DueRows rows) {
    this.name = name;
    this.catchUp = new DueScan(rows);
  }

  /** Takes note that a key has due rows, which fell due after the given time. */
  void offer(@Nullable String keyColumn, Stage stage, Instant after) {
    if (idle.size() < MOST_LANES
        || lanes.containsKey(keyColumn)
        || Lane.EXPIRED.equals(keyColumn)) {
      add(keyColumn, stage);
    } else if (missedAfter == null || after.isBefore(missedAfter)) {
      missedAfter = after;
    }
  }

  private void add(@Nullable String keyColumn, Stage stage) {
    Lane lane = lanes.computeIfAbsent(keyColumn, absent -> new Lane(name, keyColumn));
    if (lane.stages.add(stage)) {
      lane.hold = null; // The hold may not apply to this stage.
    }
    sort(lane);
  }

  /** Counts a turn that was given out before this rotation was made. */
  void adopt(Lane lane) {
    lanes.put(lane.keyColumn, lane);
    count(lane, 1);
  }

  /** Changes the number of a lane's running turns. */
  void count(Lane lane, int change) {
    running += change;
    lane.running += change;
    sort(lane);
  }

  void turnEnded(Lane lane) {
    boolean crowded = missedAfter != null || catchUp.isUnderWay();
    if (crowded && idle.size() >= MOST_LANES / 2 && !lane.stages.isEmpty()) {
      lane.stages.clear();
      missedAfter = DueScan.BEGINNING;
    }
    count(lane, -1);
  }

  /** Puts a lane into the set that its fields call for, or forgets it. */
  void sort(Lane lane) {
    // A held lane for which there is no room is found again by the next scan of all rows.
    if (lane.hold != null
        && lane.running == 0
        && held.size() >= MOST_LANES
        && !held.contains(lane)) {
      lane.stages.clear();
    }
    Set<Lane> home =
        lane.stages.isEmpty() ? null : lane.hold != null ? held : lane.running > 0 ? busy : idle;
    for (Set<Lane> set : List.of(idle, busy, held)) {
      @SuppressWarnings("ReferenceEquality")
      boolean belongs = set == home;
      if (belongs) {
        set.add(lane);
      } else {
        set.remove(lane);
      }
    }
    if (home == null && lane.running == 0) {
      lanes.remove(lane.keyColumn, lane);
    }
  }

  /** The lane whose turn it is, among those that the test accepts. The test may hold a lane. */
  @Nullable Lane next(Predicate<Lane> mayStart) {
    List<Lane> refused = new ArrayList<>();
    Lane next = firstAccepted(idle, mayStart, refused);
    if (next == null && !busy.isEmpty()) {
      List<Lane> byRunning = new ArrayList<>(busy);
      byRunning.sort(Comparator.comparingInt(lane -> lane.running));
      next = firstAccepted(byRunning, mayStart, refused);
    }
    refused.forEach(this::sort);
    return next;
  }

  private static @Nullable Lane firstAccepted(
      Collection<Lane> candidates, Predicate<Lane> mayStart, List<Lane> refused) {
    for (Lane lane : candidates) {
      if (mayStart.test(lane)) {
        return lane;
      }
      refused.add(lane);
    }
    return null;
  }

  boolean hasLanesToAsk() {
    return !idle.isEmpty() || !busy.isEmpty();
  }

  /** Has a key's hold looked at again when its turn comes. */
  void reconsider(@Nullable String keyColumn) {
    Lane lane = lanes.get(keyColumn);
    if (lane != null && lane.hold != null) {
      lane.hold = null;
      sort(lane);
    }
  }

  void reconsiderAll() {
    heldLanes().forEach(lane -> reconsider(lane.keyColumn));
  }

  /** A held lane waits among the idle ones while its hold is to be looked at again. */
  boolean hasBeenHeld() {
    return !held.isEmpty() || (!idle.isEmpty() && idle.iterator().next().heldSince != null);
  }

  List<Lane> heldLanes() {
    return List.copyOf(held);
  }

  /** Some of the lanes that wait for a thread. */
  List<Lane> waitingLanes(int limit) {
    List<Lane> waiting = new ArrayList<>(busy);
    idle.stream().limit(limit).forEach(waiting::add);
    return waiting;
  }

  boolean needsToCatchUp() {
    return (missedAfter != null || catchUp.isUnderWay()) && idle.size() < MOST_LANES / 2;
  }

  /** Makes one step of the scan for keys that were missed. */
  void catchUp(Instant now) {
    if (!catchUp.isUnderWay() && missedAfter != null) {
      catchUp.begin(missedAfter, now);
      missedAfter = null;
    }
    catchUp.step(
        (queue, after) -> {
          if (queue.name().equals(name.name())) {
            add(queue.keyColumn(), queue.stage());
          }
        });
  }
}
