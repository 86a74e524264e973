package dev.retry.internal.spi;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call's failed attempts so far.
 *
 * @param attempts the number of all failed attempts
 * @param cases how many of those each case took, by its key
 */
public record AttemptCounts(int attempts, Map<String, Integer> cases) {

  public static final AttemptCounts NONE = new AttemptCounts(0, Map.of());

  /** Counts one more failure for the case that has this key. A null key stands for no case. */
  public AttemptCounts plus(@Nullable String key) {
    int all = attempts == Integer.MAX_VALUE ? attempts : attempts + 1;
    if (key == null || all == attempts) {
      return new AttemptCounts(all, cases);
    }
    Map<String, Integer> more = new HashMap<>(cases);
    more.merge(key, 1, Integer::sum);
    return new AttemptCounts(all, Map.copyOf(more));
  }

  /** The failures that this case took. For a null key, the failures that no case took. */
  public int of(@Nullable String key) {
    if (key != null) {
      return cases.getOrDefault(key, 0);
    }
    return cases.isEmpty() ? attempts : attempts - cases.values().stream().reduce(0, Integer::sum);
  }
}
