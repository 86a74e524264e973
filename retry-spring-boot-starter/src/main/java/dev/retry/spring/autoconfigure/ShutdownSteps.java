package dev.retry.spring.autoconfigure;

import dev.retry.internal.time.Shutdown;
import dev.retry.spring.config.Logs;
import java.time.Duration;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.Ordered;

/**
 * Starts the grace period when the context begins to close, and ends it before beans are destroyed.
 */
public final class ShutdownSteps
    implements ApplicationListener<ContextClosedEvent>, SmartLifecycle, DisposableBean, Ordered {

  /** The web server drains 1,024 below the default phase, and stops 2,048 below it. */
  private static final int AFTER_THE_WEB_SERVER = DEFAULT_PHASE - 2049;

  private final Shutdown shutdown;
  private final Duration grace;
  private final ApplicationContext context;
  private volatile boolean running;

  public ShutdownSteps(Shutdown shutdown, Duration grace, ApplicationContext context) {
    this.shutdown = shutdown;
    this.grace = grace;
    this.context = context;
  }

  public Shutdown shutdown() {
    return shutdown;
  }

  @Override
  public void onApplicationEvent(ContextClosedEvent event) {
    // A child context's events arrive here too, and must not end the parent's waits.
    if (event.getApplicationContext().equals(context)) {
      shutdown.begin(grace);
      if (!running) {
        // Spring will not call stop() on a context that is already stopped, and its web server has
        // drained.
        shutdown.end();
      }
    }
  }

  @Override
  public boolean supportsAsyncExecution() {
    return false;
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public int getPhase() {
    return AFTER_THE_WEB_SERVER;
  }

  @Override
  public void start() {
    running = true;
  }

  @Override
  public void stop() {
    running = false;
    // A context that is only stopped or paused may start again.
    if (shutdown.hasBegun()) {
      shutdown.end();
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** Ends all waits. A context that fails to start arrives here without the earlier steps. */
  @Override
  public void destroy() {
    shutdown.begin(Duration.ZERO);
    shutdown.end();
    int ended = shutdown.ended();
    if (ended > 0) {
      Logs.RETRY.warn(
          "Shutdown ended %s %s that would have been retried. Each failed with RetryCancelledException. For work that must outlive the process, use @Durable."
              .formatted(ended, ended == 1 ? "call" : "calls"));
    }
  }
}
