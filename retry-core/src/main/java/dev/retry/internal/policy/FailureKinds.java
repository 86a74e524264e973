package dev.retry.internal.policy;

import dev.retry.AttemptTimeoutException;
import dev.retry.DoNotRetry;
import dev.retry.RetryCancelledException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Tells what kind a failure is by itself, whatever the settings say. */
public final class FailureKinds {

  private static final ClassValue<Boolean> MARKED =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          Class<?> parent = type.getSuperclass();
          return type.isAnnotationPresent(DoNotRetry.class)
              || (parent != null && get(parent))
              || Arrays.stream(type.getInterfaces()).anyMatch(this::get);
        }
      };

  private FailureKinds() {}

  public static boolean isMarked(Throwable link) {
    return MARKED.get(link.getClass());
  }

  public static boolean isHopeless(Throwable link) {
    return link instanceof Error || isMarked(link);
  }

  /** An inner retry that was cancelled counts as an interrupt of the outer one. */
  public static boolean isInterrupt(Throwable link) {
    return link instanceof InterruptedException || link instanceof RetryCancelledException;
  }

  /** Whether the failure cancels its call. An interrupt that our timeout caused does not. */
  public static boolean cancels(Throwable failure) {
    // Further down a chain, a CancellationException is usually somebody's timeout.
    if (!(failure instanceof CancellationException)
        && !Causes.any(failure, FailureKinds::isInterrupt)) {
      return false;
    }
    Throwable nearest = Causes.first(failure, link -> followsTimeout(link) || isInterrupt(link));
    return nearest == null || !followsTimeout(nearest);
  }

  /** Whether an attempt threw this hard stop after its timeout, so that it replaced the timeout. */
  public static boolean followsTimeout(Throwable link) {
    return Arrays.stream(link.getSuppressed()).anyMatch(AttemptTimeoutException.class::isInstance);
  }

  /** Whether one of these types is in the cause chain. */
  public static boolean matches(Throwable failure, List<Class<? extends Throwable>> types) {
    for (int i = 0; i < types.size(); i++) {
      if (Causes.any(failure, types.get(i)::isInstance)) {
        return true;
      }
    }
    return false;
  }

  /** Why no failure of this type is ever retried, or null if such a failure can be. */
  public static @Nullable String whyNeverRetried(Class<? extends Throwable> type) {
    if (Error.class.isAssignableFrom(type)) {
      return "an Error is always a hard stop";
    }
    if (MARKED.get(type)) {
      return "it is a @DoNotRetry type";
    }
    boolean cancels =
        InterruptedException.class.isAssignableFrom(type) || type == RetryCancelledException.class;
    return cancels ? "it always cancels the call" : null;
  }
}
