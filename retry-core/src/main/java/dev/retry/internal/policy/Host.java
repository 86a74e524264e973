package dev.retry.internal.policy;

import dev.retry.internal.Log;
import dev.retry.internal.spi.AfterCommit;
import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.spi.FailureRule;
import dev.retry.internal.time.Shutdown;
import java.lang.System.Logger.Level;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a framework adds to the settings of one name. A change of settings makes a new one. */
public interface Host {

  Host NONE = new Host() {};

  /** Whether retries are switched off. That beats every strategy, and ends a waiting call. */
  default boolean isOff() {
    return false;
  }

  /** Types that add to the builder's {@code retryOn}, and that a method can replace. */
  default List<Class<? extends Throwable>> retryOn() {
    return List.of();
  }

  /** Asked before the builder's own. */
  default List<FailureCase> cases() {
    return List.of();
  }

  default FailureRule rule() {
    return FailureRule.NONE;
  }

  default AfterCommit afterCommit() {
    return AfterCommit.WARN;
  }

  /** The same one across changes of settings. */
  default @Nullable Shutdown shutdown() {
    return null;
  }

  /** Copies the thread-locals of a caller who starts an asynchronous call. */
  default CallerContext capture() {
    return CallerContext.NONE;
  }

  /** An open circuit has ended a call. */
  default void refused() {}

  /** The message is plain text, and no format. */
  default void log(Level level, String message) {
    Log.line(level, message);
  }
}
