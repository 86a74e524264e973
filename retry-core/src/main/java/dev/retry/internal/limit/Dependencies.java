package dev.retry.internal.limit;

import dev.retry.internal.Clock;
import dev.retry.internal.time.SystemClock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The dependencies of one strategy: one for the calls without a key, and one for each key in use.
 * It outlives every change of the settings.
 *
 * <p>Memory is bounded. When there are too many keys, half of the idle ones are dropped: first the
 * healthy ones, then those with recent failures, and last those that are open or paused.
 */
public final class Dependencies {

  /** The keys that are kept, apart from those with calls under way. */
  public static final int MOST_KEYS = 10_000;

  private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** A key whose circuit is open, or that is paused. The key is escaped and cut. */
  public record TroubledKey(String key, boolean open) {}

  private volatile Limits limits = Limits.NONE;
  private volatile Clock clock = SystemClock.INSTANCE;
  private final Dependency withoutKey = new Dependency(this, null);
  private final Map<String, Dependency> byKey = new ConcurrentHashMap<>();

  private volatile int cleanUpAt = MOST_KEYS;
  private volatile int cleanUps;

  // The log's lines about keys are held back, so that an outage of all keys does not flood it.
  private final Object logLock = new Object();
  private boolean hasWarned;
  private long quietUntil;
  private int heldBack;

  /** Puts new limits in force. A budget or circuit whose own values are unchanged is kept. */
  public void configure(Limits next, Clock nextClock) {
    clock = nextClock;
    limits = next;
    applyLimits(withoutKey);
    byKey.values().forEach(Dependencies::applyLimits);
  }

  private static void applyLimits(Dependency dependency) {
    dependency.applyLimits();
    dependency.places().limitsChanged();
  }

  public Limits limits() {
    return limits;
  }

  Clock clock() {
    return clock;
  }

  /** The state of the calls that have no key. */
  public Dependency withoutKey() {
    return withoutKey;
  }

  /** Finds or makes the state of a key, and keeps it until {@link Dependency#release}. */
  public Dependency retain(@Nullable String key) {
    if (key == null) {
      return withoutKey;
    }
    String id = SafeKeys.idOf(key);
    while (true) {
      Dependency found = byKey.get(id);
      if (found == null) {
        found = add(id, key);
      }
      if (found.retain()) {
        if (found.lastUse != cleanUps) {
          found.lastUse = cleanUps;
        }
        return found;
      }
      byKey.remove(id, found);
    }
  }

  private Dependency add(String id, String key) {
    if (byKey.size() >= cleanUpAt) {
      cleanUp();
    }
    Dependency added =
        byKey.computeIfAbsent(id, unused -> new Dependency(this, SafeKeys.shown(key)));
    added.applyLimits(); // The limits may have changed while the key was not yet in the map.
    return added;
  }

  private synchronized void cleanUp() {
    if (byKey.size() < cleanUpAt) {
      return;
    }
    record Candidate(String id, Dependency state, int worth, int lastUse) {}
    List<Candidate> candidates = new ArrayList<>();
    byKey.forEach(
        (id, state) -> candidates.add(new Candidate(id, state, state.worth(), state.lastUse)));
    candidates.sort(Comparator.comparingInt(Candidate::worth).thenComparingInt(Candidate::lastUse));
    for (Candidate candidate : candidates) {
      // A key in trouble is only dropped when such keys alone nearly fill the room.
      int target = candidate.worth() < 2 ? MOST_KEYS / 2 : MOST_KEYS * 9 / 10;
      if (byKey.size() <= target) {
        break;
      }
      if (candidate.state().dropIfIdle()) {
        byKey.remove(candidate.id(), candidate.state());
      }
    }
    cleanUpAt = Math.max(MOST_KEYS, byKey.size() + byKey.size() / 10);
    cleanUps = cleanUps + 1;
  }

  /** How many keys have a state now. */
  public int keyCount() {
    return byKey.size();
  }

  /** How many keys have an open circuit. */
  public long countOpen() {
    return byKey.values().stream().filter(Dependency::isOpen).count();
  }

  /** How many keys are paused. */
  public long countPaused() {
    return byKey.values().stream().filter(Dependency::isPaused).count();
  }

  /** Up to so many keys that are open or paused, in alphabetical order. */
  public List<TroubledKey> troubledKeys(int most) {
    return byKey.values().stream()
        .filter(state -> state.isOpen() || state.isPaused())
        .map(state -> new TroubledKey(Objects.requireNonNull(state.shownKey()), state.isOpen()))
        .sorted(Comparator.comparing(TroubledKey::key))
        .limit(most)
        .toList();
  }

  /**
   * Asks whether a warning about a key may be logged now. There is one a minute.
   *
   * @return how many warnings were held back since the last one, or -1 if this one is held back
   */
  public int takeTurnToWarn() {
    synchronized (logLock) {
      long now = clock.nanoTime();
      if (hasWarned && now - quietUntil < 0) {
        heldBack++;
        return -1;
      }
      int count = heldBack;
      hasWarned = true;
      quietUntil = now + QUIET_NANOS;
      heldBack = 0;
      return count;
    }
  }
}
