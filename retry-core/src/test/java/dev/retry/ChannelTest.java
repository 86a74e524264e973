package dev.retry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.Engine;
import dev.retry.internal.call.LambdaInvoker;
import dev.retry.internal.spi.AsyncCall;
import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.PendingResult;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the asynchronous runner promises to a return type other than a future. */
class ChannelTest extends Fixture implements Channel {

  private final List<String> heard = new ArrayList<>();
  private boolean emitted;
  private PendingResult pending;

  @Override
  public void observe(Object returned, PendingResult result) {
    heard.add("observe " + returned);
    pending = result;
    result.onCancel(() -> heard.add("abort"));
    if (emitted) {
      result.emit("element");
    }
  }

  @Override
  public boolean deliver(Object value, Throwable failure) {
    return heard.add("deliver " + (failure == null ? value : failure.getMessage()));
  }

  private AsyncCall prepare() {
    Retry retry = attempts(3).executor(Runnable::run).build();
    return Engine.of(retry)
        .prepare(
            LambdaInvoker.CALL_WITH_ATTEMPT,
            (Retry.AttemptOperation<Attempt, Exception>) attempt -> attempt,
            this,
            CallerContext.NONE);
  }

  private AsyncCall start() {
    AsyncCall call = prepare();
    call.start();
    return call;
  }

  @Test
  void eachAttemptIsObservedAndOneResultIsDelivered() {
    AsyncCall call = start();
    pending.settle(null, down);
    pending.settle("ok", null);
    pending.settle("again", null);
    call.abandon();

    assertThat(heard).containsExactly("observe attempt 1", "observe attempt 2", "deliver ok");
    events.assertFinishedOnce(Outcome.SUCCESS, 2, null);
  }

  @Test
  void aFailureAfterAnElementIsAHardStop() {
    emitted = true;
    start();
    pending.settle(null, down);

    assertThat(heard).containsExactly("observe attempt 1", "deliver down");
    events.assertFinishedOnce(Outcome.HARD_STOP, 1, down);
  }

  @Test
  void leavingAfterAnElementIsASuccess() {
    emitted = true;
    start().abandon();

    assertThat(heard).containsExactly("observe attempt 1", "abort");
    events.assertFinishedOnce(Outcome.SUCCESS, 1, null);
  }

  @Test
  void aCallThatIsAbandonedBeforeItStartsRunsNothing() {
    AsyncCall call = prepare();
    call.abandon();
    call.start();

    assertThat(heard).isEmpty();
    events.assertFinishedOnce(Outcome.CANCELLED, 0, null);
  }
}
