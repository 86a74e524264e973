package dev.retry.test;

import dev.retry.internal.Clock;
import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * A {@link dev.retry.RetryClock} whose waits return at once and advance its time. It is
 * thread-safe. For a time limit, the waits of other calls do not count unless they are nested.
 *
 * <pre>{@code
 * VirtualClock clock = new VirtualClock();
 * Retry.builder(strategy).clock(clock).build().run(failsTwice);
 * assertEquals(List.of(ofMillis(100), ofMillis(200)), clock.waits());
 * }</pre>
 */
@SuppressWarnings("InvalidBlockTag") // Javadoc does allow @hidden on methods.
public final class VirtualClock extends Clock.Skipping {

  private final AtomicLong advanced;
  private final AtomicLong waited = new AtomicLong();
  private final Queue<Duration> waits = new ConcurrentLinkedQueue<>();

  /** Creates a clock with no waits recorded. */
  public VirtualClock() {
    this(new AtomicLong());
  }

  private VirtualClock(AtomicLong advanced) {
    super(advanced);
    this.advanced = advanced;
  }

  /** The positive waits so far, in order. */
  public List<Duration> waits() {
    return List.copyOf(waits);
  }

  /** Lets time pass without recording a wait, as a slow operation would. */
  public void advance(Duration duration) {
    if (duration == null || duration.isNegative()) {
      throw new IllegalArgumentException("duration must be zero or more, but is " + duration);
    }
    advanced.addAndGet(Durations.nanos(duration));
  }

  /** Forgets the waits. The time stays, because it never runs backwards. */
  public void reset() {
    waits.clear();
  }

  /**
   * Not API.
   *
   * @hidden
   */
  @Override
  public long nanoTime() {
    return advanced.get() + waited.get();
  }

  /**
   * Not API.
   *
   * @hidden
   */
  @Override
  public void sleep(Duration wait, BooleanSupplier cancelled) {
    if (!cancelled.getAsBoolean()) {
      pass(wait);
    }
  }

  /**
   * Not API.
   *
   * @hidden
   */
  @Override
  public Future<?> schedule(Duration wait, Runnable task) {
    pass(wait);
    task.run();
    return CompletableFuture.completedFuture(null);
  }

  private void pass(Duration wait) {
    waits.add(wait);
    waited.addAndGet(Durations.nanos(wait));
  }
}
