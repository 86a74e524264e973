package dev.retry.internal.spi;

import dev.retry.internal.policy.FailureCase;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call's failed attempts so far.
 *
 * @param attempts all of them
 * @param cases how many of those each {@link FailureCase} took, by its key
 */
public record AttemptCounts(int attempts, Map<String, Integer> cases) {

  public static final AttemptCounts NONE = new AttemptCounts(0, Map.of());

  /** With one more failure, which that case took or, if null, none did. */
  public AttemptCounts plus(@Nullable String key) {
    int all = attempts == Integer.MAX_VALUE ? attempts : attempts + 1;
    if (key == null || all == attempts) {
      return new AttemptCounts(all, cases);
    }
    Map<String, Integer> more = new HashMap<>(cases);
    more.merge(key, 1, Integer::sum);
    return new AttemptCounts(all, Map.copyOf(more));
  }

  /** The failures that this case took or, if null, that none did. */
  public int of(@Nullable String key) {
    if (key != null) {
      return cases.getOrDefault(key, 0);
    }
    return cases.isEmpty() ? attempts : attempts - cases.values().stream().reduce(0, Integer::sum);
  }
}
