package dev.retry.durable.internal.run;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * The executors of one {@link CallScheduler}. Its own would let polling, heartbeats or recovery end
 * for good when the heap is so full that even logging the failure fails.
 */
final class SchedulerThreads {

  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

  final Alarm pollAlarm = new Alarm();
  final ExecutorService attempts;
  final ExecutorService polling = new Polling();
  final ScheduledExecutorService periodic = new Periodic();

  private final List<Repeater> repeaters = new CopyOnWriteArrayList<>();

  /** The task runs just before shutdown interrupts the attempts. */
  SchedulerThreads(int threads, boolean virtual, Runnable beforeInterrupt) {
    this.attempts =
        new ThreadPoolExecutor(
            threads, threads, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), factory(virtual)) {
          @Override
          public List<Runnable> shutdownNow() {
            beforeInterrupt.run();
            return super.shutdownNow();
          }
        };
  }

  private static ThreadFactory factory(boolean virtual) {
    if (virtual) {
      return new VirtualThreadTaskExecutor("retry-durable-").getVirtualThreadFactory();
    }
    // A thread that ignores its interrupt must not keep the JVM alive.
    return daemons("retry-durable-");
  }

  static ThreadFactory daemons(String prefix) {
    var factory = new CustomizableThreadFactory(prefix);
    factory.setDaemon(true);
    return factory;
  }

  /** How long the more overdue of the heartbeats and the search for dead attempts has not run. */
  long nanosSincePeriodicRun() {
    return repeaters.stream().mapToLong(Repeater::nanosSinceLastRun).max().orElse(0);
  }

  /** Its thread is no daemon, and keeps the JVM alive until the context closes. */
  private final class Polling extends ThreadPoolExecutor {
    private volatile @Nullable Repeater poller;

    Polling() {
      super(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          new CustomizableThreadFactory("retry-durable-poll-"));
    }

    @Override
    public Future<?> submit(Runnable loop) {
      var repeater = Repeater.of("polling", PAUSE_AFTER_FAILURE, loop);
      poller = repeater;
      return super.submit(repeater);
    }

    @Override
    public void shutdown() {
      pollAlarm.close();
      Repeater repeater = poller;
      if (repeater != null) {
        repeater.close();
      }
      super.shutdown();
    }
  }

  /** It has one thread for heartbeats, and one for the search for dead attempts. */
  private final class Periodic extends ScheduledThreadPoolExecutor {
    Periodic() {
      super(2, daemons("retry-durable-heartbeat-"));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(
        Runnable task, long initialDelay, long delay, TimeUnit unit) {
      var repeater =
          Repeater.of("heartbeat or recovery", Duration.ofNanos(unit.toNanos(delay)), task);
      repeaters.add(repeater);
      return schedule(repeater, initialDelay, unit);
    }

    @Override
    public void shutdown() {
      repeaters.forEach(Repeater::close);
      super.shutdown();
    }
  }
}
