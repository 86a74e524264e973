package dev.retry.internal.call;

import dev.retry.Attempt;
import dev.retry.Retry;
import dev.retry.internal.spi.Invoker;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls each of the four shapes of lambda that a user can pass to a {@link Retry}. */
public enum LambdaInvoker implements Invoker<Object> {
  CALL,
  RUN,
  CALL_WITH_ATTEMPT,
  RUN_WITH_ATTEMPT;

  @Override
  public @Nullable Object attempt(Object operation, @Nullable Attempt attempt) throws Exception {
    if (this == CALL) {
      return ((Retry.Operation<?, ?>) operation).call();
    }
    if (this == CALL_WITH_ATTEMPT) {
      return ((Retry.AttemptOperation<?, ?>) operation).call(Objects.requireNonNull(attempt));
    }
    if (this == RUN) {
      ((Retry.Action<?>) operation).run();
    } else {
      ((Retry.AttemptAction<?>) operation).run(Objects.requireNonNull(attempt));
    }
    return null;
  }

  @Override
  public boolean needsAttempt() {
    return this == CALL_WITH_ATTEMPT || this == RUN_WITH_ATTEMPT;
  }
}
