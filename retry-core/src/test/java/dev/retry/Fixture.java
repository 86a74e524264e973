package dev.retry;

import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.internal.Engine;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.time.Shutdown;
import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What most tests need: a virtual clock, a listener, the library's log and a failure. */
abstract class Fixture {

  final VirtualClock clock = new VirtualClock();
  final Events events = new Events();
  final IOException down = new IOException("down");
  final List<LogRecord> logged = new CopyOnWriteArrayList<>();
  final Logger logger = Logger.getLogger("dev.retry");

  private final Handler recorder =
      new Handler() {
        @Override
        public void publish(LogRecord record) {
          // Like most logging libraries, it reads the message on the thread that logs.
          var unused = record.getThrown() == null ? null : record.getThrown().getMessage();
          logged.add(record);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  @BeforeEach
  void recordTheLog() {
    logger.setUseParentHandlers(false);
    logger.setLevel(Level.ALL);
    logger.addHandler(recorder);
  }

  @AfterEach
  void cleanUp() {
    logger.removeHandler(recorder);
    var unused = Thread.interrupted();
  }

  /** On the virtual clock, heard by {@link #events}. */
  Retry.Builder retry(Strategy strategy) {
    return Retry.builder(strategy).clock(clock).listener(events);
  }

  /** So many attempts, a second apart. */
  Retry.Builder attempts(int attempts) {
    return retry(maxAttempts(attempts, constant(ofSeconds(1))));
  }

  /** Really waits an hour after each failure. */
  Retry.Builder hourly() {
    return Retry.builder(constant(ofHours(1))).listener(events);
  }

  /** Adds settings for which the builder has no method, as a starter does. */
  static Retry with(Retry.Builder builder, Consumer<Policy> edit) {
    return Engine.of(builder.build()).with(edit);
  }

  static Retry stoppedBy(Shutdown shutdown, Retry.Builder builder) {
    return with(builder, policy -> policy.shutdown = shutdown);
  }

  /** The retry of an annotated method. */
  static Retry ofMethod(Retry.Builder builder) {
    return with(builder, policy -> policy.method = "Orders.place");
  }

  static RetryLimitExceededException limitOf(ThrowingCallable call) {
    Throwable thrown = catchThrowable(call);
    assertThat(thrown).isInstanceOf(RetryLimitExceededException.class);
    return (RetryLimitExceededException) thrown;
  }

  static void assertCancelled(Throwable thrown, Throwable cause) {
    assertThat(thrown).isInstanceOf(RetryCancelledException.class);
    assertThat(thrown.getCause()).isSameAs(cause);
  }

  /** The waits that a {@link Cancellation} or a {@link Shutdown} holds on to. */
  static int registeredOn(Object signal) {
    try {
      Field field = signal.getClass().getDeclaredField("waiters");
      field.setAccessible(true);
      Object waiters = field.get(signal);
      return waiters instanceof Map<?, ?> map ? map.size() : ((Set<?>) waiters).size();
    } catch (ReflectiveOperationException renamed) {
      throw new LinkageError("waiters", renamed);
    }
  }

  /** An exception that cannot even be printed. */
  static final class Unprintable extends RuntimeException {
    @Override
    public String getMessage() {
      throw new UnsupportedOperationException();
    }
  }
}
