package example.released;

import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.RetryListener;
import org.springframework.stereotype.Component;

/** Hears how the latest call ended. */
@Component
class LastCall implements RetryListener {
  volatile String summary = "";

  @Override
  public void onFailure(FailedAttempt failed) {}

  @Override
  public void onFinish(FinishedCall call) {
    summary = call.name() + " " + word(call.outcome()) + " at " + call.attempts();
  }

  /** Has no default, so that a new constant does not compile. */
  static String word(Outcome outcome) {
    return switch (outcome) {
      case SUCCESS -> "succeeded";
      case HARD_STOP -> "stopped";
      case ATTEMPTS_EXHAUSTED -> "ran out of attempts";
      case TIME_EXHAUSTED -> "ran out of time";
      case BUDGET_EXHAUSTED -> "ran out of budget";
      case CANCELLED -> "was cancelled";
    };
  }
}
