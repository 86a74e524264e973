package example.stored;

import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.RetryListener;
import dev.retry.spring.Retries;
import dev.retry.test.VirtualClock;
import java.time.Duration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/** Makes calls that keep failing, and hears how the latest call ended. */
@Component
class Calls implements RetryListener {
  private final ObjectProvider<Retries> retries;
  private final VirtualClock clock;
  volatile FailedAttempt lastFailure;
  volatile FinishedCall lastCall;

  Calls(ObjectProvider<Retries> retries, VirtualClock clock) {
    this.retries = retries;
    this.clock = clock;
  }

  @Override
  public void onFailure(FailedAttempt failed) {
    lastFailure = failed;
  }

  @Override
  public void onFinish(FinishedCall call) {
    lastCall = call;
  }

  String ending() {
    return lastCall.outcome() + " at " + lastCall.attempts();
  }

  /** Returns the ending of a call that keeps throwing this failure, and its waits in ms. */
  String story(String name, Exception failure) {
    clock.reset();
    PlainJava.thrown(retries.getObject().get(name), failure);
    return ending() + " " + clock.waits().stream().map(Duration::toMillis).toList();
  }
}
