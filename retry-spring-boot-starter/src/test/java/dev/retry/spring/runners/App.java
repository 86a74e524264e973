package dev.retry.spring.runners;

import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofSeconds;

import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.RetryListener;
import dev.retry.Strategy;
import dev.retry.spring.FailedResponse;
import dev.retry.spring.ResponseReader;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.spring.fixture.Events;
import dev.retry.test.VirtualClock;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** An application around one runner's bean, whose strategy and listener a test can swap. */
public final class App implements AutoCloseable {

  /** Starts a call. Cancelling the result does what a caller of this runner would do. */
  @FunctionalInterface
  public interface Caller<S> {
    Future<?> start(S bean, Kind kind, Work work) throws Exception;
  }

  /** The number of the {@link Failure} that stands for a server's request to wait. */
  static final int THROTTLED = 429;

  public final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();
  public volatile Strategy strategy;
  public volatile RetryListener listener;

  private final Caller<ApplicationContext> caller;

  <S> App(Class<S> service, Caller<S> caller, Consumer<GenericApplicationContext> setUp) {
    this.caller = (beans, kind, work) -> caller.start(beans.getBean(service), kind, work);
    reset();
    context.registerBean("work", Strategy.class, () -> attempt -> strategy.next(attempt));
    context.registerBean(RetryListener.class, Swappable::new);
    context.registerBean(
        ResponseReader.class,
        () ->
            link ->
                link instanceof Failure failure && failure.number == THROTTLED
                    ? FailedResponse.of(THROTTLED, "20")
                    : null);
    context.register(service);
    setUp.accept(context);
    context.register(AopAutoConfiguration.class, RetryAutoConfiguration.class);
    context.refresh();
  }

  void reset() {
    strategy = maxAttempts(3, Strategy.linear(ofSeconds(1)));
    listener = failed -> {};
  }

  public Future<?> call(Kind kind, Work work) throws Exception {
    return caller.start(context, kind, work);
  }

  /** Starts a call that has a key and has to queue, and returns once it does. */
  public Future<?> queue(Kind kind, Work work) throws Exception {
    Future<?> result = call(kind, work);
    Patience.eventually(() -> !work.keyReaders.isEmpty());
    Thread caller = work.keyReaders.get(0);
    // A call that holds no thread has queued by the time that it returns.
    Patience.eventually(
        () ->
            caller.equals(Thread.currentThread())
                || caller.getState() == Thread.State.TIMED_WAITING
                || caller.getState() == Thread.State.WAITING
                || result.isDone());
    return result;
  }

  /** Overrides a setting of the strategy until the end of the test. */
  public App set(String key, String value) {
    context.getBean(RetrySettings.class).override("work", key, value);
    return this;
  }

  /** Makes this the listener. */
  public Events listen() {
    var events = new Events();
    listener = events;
    return events;
  }

  public VirtualClock clock() {
    return context.getBean(VirtualClock.class);
  }

  @Override
  public void close() {
    context.close();
  }

  private final class Swappable implements RetryListener {
    @Override
    public void onFailure(FailedAttempt failed) {
      listener.onFailure(failed);
    }

    @Override
    public void onFinish(FinishedCall call) {
      listener.onFinish(call);
    }
  }
}
