package dev.retry.durable.internal.turn;

import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.DueRows;
import dev.retry.durable.internal.store.DueRows.Queue;
import dev.retry.durable.internal.store.Stage;
import dev.retry.durable.internal.store.StoredRow;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.limit.Limits;
import dev.retry.internal.limit.Readiness;
import dev.retry.internal.time.Durations;
import dev.retry.spring.config.Logs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives each free thread to the name that has the fewest calls running, and within that name to the
 * next key whose limits let a call start. Only then is a row claimed, so held calls cost nothing.
 *
 * <p>One thread calls {@link #claim} and owns all state. Other threads leave messages for it.
 */
public final class FairTurns {

  /**
   * The limits of a held lane are asked again after this time at the latest, because not every hold
   * announces its end.
   */
  private static final long LONGEST_UNASKED = Duration.ofSeconds(1).toNanos();

  private static final long SHORTEST_UNASKED = Duration.ofMillis(5).toNanos();

  private static final Comparator<KeyRotation> BY_RIGHT_TO_A_THREAD =
      Comparator.<KeyRotation>comparingInt(rotation -> rotation.running)
          .thenComparingLong(rotation -> rotation.lastTurn);

  /**
   * How many attempts may run at once.
   *
   * @param transactions how many of them may be of transactional methods
   */
  public record Capacity(int threads, int transactions) {}

  /** What the turns ask of their surroundings. */
  public interface Surroundings {
    /** Has {@link #claim} called soon. Any thread may call this, also under a lock. */
    void wake();

    /** Rows are about to be claimed, and will need heartbeats. */
    void beforeClaim();

    /** The due rows of this queue are held, so their time limits must stop counting. */
    void markHeld(Queue retries);
  }

  /** The rows to claim from one lane in one round. */
  private static final class Share {
    final Stage stage;
    final int allowed;
    int wanted;

    Share(Stage stage, int allowed) {
      this.stage = stage;
      this.allowed = allowed;
    }
  }

  private final CallTable table;
  private final DueRows rows;
  private final Collection<DurableName> names;
  private final Capacity capacity;
  private final Duration poll;
  private final long recoverAfterNanos;
  private final Surroundings surroundings;

  private final ConcurrentLinkedQueue<Consumer<DueCallDiscovery>> messages =
      new ConcurrentLinkedQueue<>();
  private final Map<String, KeyRotation> rotations = new LinkedHashMap<>();
  private final List<Turn> open = new ArrayList<>();

  /** The lanes for which a place may have been kept since the latest claim. */
  private final List<Lane> offeredPlaces = new ArrayList<>();

  /** Null after a failure, which may have left the lanes half changed. They are then made anew. */
  private @Nullable DueCallDiscovery discovery;

  private long turnsGiven;
  private long reconsiderAt = System.nanoTime();

  /** Whether a lane waits until the limits count the turns that were last given out. */
  private volatile boolean awaitsAdmission;

  public FairTurns(
      CallTable table,
      DueRows rows,
      Collection<DurableName> names,
      Capacity capacity,
      Duration poll,
      Duration recoverAfter,
      Surroundings surroundings) {
    this.table = table;
    this.rows = rows;
    this.names = names;
    this.capacity = capacity;
    this.poll = poll;
    this.recoverAfterNanos = recoverAfter.toNanos();
    this.surroundings = surroundings;
  }

  // For any thread.

  /** Tells that a queue has a row that is due since the given time. */
  public void offer(Queue queue, Instant due) {
    send(search -> search.offer(queue, due.minusMillis(1)));
  }

  /** Tells that any row may have changed. */
  public void scanAll() {
    send(DueCallDiscovery::scanAllSoon);
  }

  private void send(Consumer<DueCallDiscovery> message) {
    messages.add(message);
    wake();
  }

  void wake() {
    surroundings.wake();
  }

  void onAdmission() {
    if (awaitsAdmission) {
      awaitsAdmission = false;
      wake();
    }
  }

  // For the thread that claims.

  /**
   * Claims a due row for each free thread, as far as there are any.
   *
   * @param time says up to when rows are due. It is asked after the messages have been read, or a
   *     row that was offered in between would be looked for too early, and then forgotten
   */
  public List<Turn> claim(Supplier<Instant> time) {
    DueCallDiscovery search = discovery == null ? restart() : discovery;
    discovery = null;
    List<Turn> claimed = new ArrayList<>();
    try {
      // A key that was offered before a turn ended must get ahead of that turn's own key.
      List<Turn> ended = open.stream().filter(this::hasEnded).toList();
      for (Consumer<DueCallDiscovery> message; (message = messages.poll()) != null; ) {
        message.accept(search);
      }
      ended.forEach(this::close);
      Instant now = time.get();
      search.look(now, hasFreeThread() && hasLanesToAsk());
      reconsiderHoldsIfDue();
      for (var shares = shareOutThreads(); !shares.isEmpty(); shares = shareOutThreads()) {
        surroundings.beforeClaim();
        shares.forEach((lane, share) -> claim(lane, share, now, claimed));
      }
      giveBackUnusedPlaces();
      discovery = search;
    } catch (RuntimeException failure) {
      if (claimed.isEmpty()) {
        throw failure;
      }
      // The rows that have been claimed must run. If the failure lasts, the next claim throws.
      Logs.RETRY.debug("A claim of durable calls has failed halfway", failure);
      wake();
    }
    return claimed;
  }

  /** How long {@link #claim} has nothing to do, unless it is woken. */
  public long nanosUntilNextClaim() {
    return discovery == null
        ? poll.toNanos()
        : Math.min(discovery.nanosUntilNextLook(), reconsiderAt - System.nanoTime());
  }

  /** Whether more due calls may be found without waiting. */
  public boolean isSearching() {
    return discovery != null && discovery.isUnderWay();
  }

  public boolean hasOpenTurns() {
    return !open.isEmpty();
  }

  private DueCallDiscovery restart() {
    names.forEach(name -> rotations.put(name.name(), new KeyRotation(name, rows)));
    open.forEach(turn -> turn.lane.running = 0);
    open.forEach(turn -> rotationOf(turn.lane).adopt(turn.lane));
    return new DueCallDiscovery(table, rows, rotations, poll, recoverAfterNanos / 2);
  }

  /** A full heap can keep a turn from reaching a thread. Its row is then recovered. */
  private boolean hasEnded(Turn turn) {
    return turn.ended || (!turn.begun && System.nanoTime() - turn.claimedAt > recoverAfterNanos);
  }

  private void close(Turn turn) {
    open.remove(turn);
    rotationOf(turn.lane).turnEnded(turn.lane);
    reconsider(turn.lane.limitsKey);
  }

  private void reconsider(Lane.LimitsKey limitsKey) {
    for (KeyRotation rotation : rotations.values()) {
      if (rotation.name.strategy().equals(limitsKey.strategy())) {
        rotation.reconsider(limitsKey.keyColumn());
      }
    }
  }

  private void reconsiderHoldsIfDue() {
    long now = System.nanoTime();
    if (now - reconsiderAt >= 0) {
      reconsiderAt = now + Math.min(poll.toNanos(), LONGEST_UNASKED);
      rotations.values().forEach(KeyRotation::reconsiderAll);
    }
  }

  /** Decides, one free thread after the other, how many rows to claim from which lane. */
  private Map<Lane, Share> shareOutThreads() {
    Map<Lane, Share> shares = new LinkedHashMap<>();
    if (!hasFreeThread() || !hasLanesToAsk()) {
      return shares;
    }
    // Count the turns that are not yet admitted before asking the limits. A turn that is admitted
    // in between is then counted twice, and never missed.
    Map<Lane.LimitsKey, Integer> unadmitted = new HashMap<>();
    List<Turn> starting = open.stream().filter(turn -> !turn.admitted).toList();
    starting.forEach(turn -> unadmitted.merge(turn.lane.limitsKey, 1, Integer::sum));
    List<KeyRotation> candidates = new ArrayList<>(rotations.values());
    for (int free = capacity.threads() - open.size(); free > 0; ) {
      boolean noConnection = runningTransactions() >= capacity.transactions();
      candidates.removeIf(
          rotation -> !rotation.hasLanesToAsk() || (noConnection && rotation.name.transactional()));
      KeyRotation rotation = candidates.stream().min(BY_RIGHT_TO_A_THREAD).orElse(null);
      if (rotation == null) {
        break;
      }
      Lane lane = rotation.next(asked -> mayStart(asked, shares, unadmitted));
      if (lane == null) {
        candidates.remove(rotation);
      } else {
        Objects.requireNonNull(shares.get(lane)).wanted++;
        unadmitted.merge(lane.limitsKey, 1, Integer::sum);
        rotation.count(lane, 1);
        rotation.lastTurn = ++turnsGiven;
        free--;
      }
    }
    if (awaitsAdmission && starting.stream().anyMatch(turn -> turn.admitted)) {
      onAdmission();
    }
    shares.values().removeIf(share -> share.wanted == 0);
    return shares;
  }

  private boolean mayStart(
      Lane lane, Map<Lane, Share> shares, Map<Lane.LimitsKey, Integer> unadmitted) {
    Share share = shares.computeIfAbsent(lane, this::askLimits);
    if (share == null) {
      return false;
    }
    if (unadmitted.getOrDefault(lane.limitsKey, 0) < share.allowed) {
      return true;
    }
    awaitsAdmission = true;
    return false;
  }

  /** What the lane may claim now. If that is nothing, this holds the lane and returns null. */
  private @Nullable Share askLimits(Lane lane) {
    Readiness ready = lane.isOfExpiredCalls() ? Readiness.FREE : readinessOf(lane);
    int retries = Math.min(ready.firstAttempts(), ready.retries());
    boolean shutdown = ready.hold() != null && ready.hold().reason() == Hold.Reason.SHUTDOWN;
    if (retries == 0 && !shutdown && lane.stages.remove(Stage.RETRY)) {
      surroundings.markHeld(lane.queue(Stage.RETRY));
    }
    Stage stage = ready.firstAttempts() == 0 ? null : lane.nextStage(retries > 0);
    if (stage != null) {
      if (ready.firstAttempts() == Limits.UNLIMITED && ready.hold() == null) {
        lane.heldSince = null;
      }
      return new Share(stage, stage == Stage.FIRST_ATTEMPT ? ready.firstAttempts() : retries);
    }
    long now = System.nanoTime();
    Hold hold = Objects.requireNonNullElse(ready.hold(), Hold.of(Hold.Reason.NO_PLACE));
    lane.hold = hold;
    lane.lastHeld = Instant.now();
    lane.heldSince = lane.heldSince == null ? now : lane.heldSince;
    if (hold.remaining() != null) {
      long left = Math.min(Durations.nanos(hold.remaining()), LONGEST_UNASKED);
      reconsiderAt = now + Math.min(reconsiderAt - now, Math.max(left, SHORTEST_UNASKED));
    }
    return null;
  }

  private Readiness readinessOf(Lane lane) {
    if (lane.key == null && lane.keyColumn != null) {
      lane.key = rows.keyOf(lane.name.name(), lane.keyColumn);
    }
    return lane.name.engine().readiness(lane.key, () -> send(search -> limitsChanged(lane)));
  }

  /** A place has been kept for the lane, or its circuit has closed. */
  private void limitsChanged(Lane lane) {
    offeredPlaces.add(lane);
    reconsider(lane.limitsKey);
  }

  /** If a call could have had a thread and none was claimed, waiting callers get the place. */
  private void giveBackUnusedPlaces() {
    for (Lane lane : offeredPlaces) {
      boolean hadRoom =
          hasFreeThread()
              && (!lane.name.transactional() || runningTransactions() < capacity.transactions());
      if (hadRoom
          && open.stream()
              .noneMatch(turn -> !turn.admitted && turn.lane.limitsKey.equals(lane.limitsKey))) {
        lane.name.engine().giveBackKeptPlace(lane.key);
      }
    }
    offeredPlaces.clear();
  }

  private void claim(Lane lane, Share share, Instant now, List<Turn> claimed) {
    List<StoredRow> found =
        lane.isOfExpiredCalls()
            ? rows.claimExpired(lane.name.name(), now, share.wanted)
            : rows.claim(lane.queue(share.stage), now, share.wanted);
    lane.lastServed = share.stage;
    for (StoredRow row : found) {
      var turn = new Turn(row, lane, this);
      open.add(turn);
      claimed.add(turn);
    }
    if (found.size() < share.wanted) {
      lane.stages.remove(share.stage);
      rotationOf(lane).count(lane, found.size() - share.wanted);
    }
  }

  private KeyRotation rotationOf(Lane lane) {
    return Objects.requireNonNull(rotations.get(lane.name.name()));
  }

  private boolean hasLanesToAsk() {
    return rotations.values().stream().anyMatch(KeyRotation::hasLanesToAsk);
  }

  boolean hasFreeThread() {
    return open.size() < capacity.threads();
  }

  int runningTransactions() {
    int running = 0;
    for (KeyRotation rotation : rotations.values()) {
      running += rotation.name.transactional() ? rotation.running : 0;
    }
    return running;
  }

  Capacity capacity() {
    return capacity;
  }

  Collection<KeyRotation> rotations() {
    return rotations.values();
  }
}
