package dev.retry.sample.partners;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retry.sample.checkout.Warehouses;
import dev.retry.sample.checkout.Webhooks;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.web.context.support.ServletRequestHandledEvent;

/**
 * Gives the console something to show. It starts when the console is first opened, so that until
 * then the log has only the calls that you make yourself.
 */
@Component
class Traffic {

  private static final List<String> WAREHOUSES =
      List.of("hamburg", "leeds", "lyon", "porto", "turin");
  private static final List<String> CUSTOMERS = List.of("bakery", "bookshop", "florist", "garage");

  private final Warehouses warehouses;
  private final Webhooks webhooks;
  private final FlakyHosts hosts;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final AtomicBoolean started = new AtomicBoolean();
  private final AtomicInteger events = new AtomicInteger();

  Traffic(Warehouses warehouses, Webhooks webhooks, FlakyHosts hosts) {
    this.warehouses = warehouses;
    this.webhooks = webhooks;
    this.hosts = hosts;
  }

  @EventListener
  void startWithTheConsole(ServletRequestHandledEvent request) {
    if (request.getRequestUrl().contains("/retryconsole") && started.compareAndSet(false, true)) {
      hosts.set("lyon", FlakyHosts.State.DOWN);
      hosts.set("porto", FlakyHosts.State.SHAKY);
      hosts.set("florist", FlakyHosts.State.DOWN);
      hosts.set("garage", FlakyHosts.State.SHAKY);
      var unusedLookUps = timer.scheduleWithFixedDelay(this::lookUpStock, 0, 500, MILLISECONDS);
      var unusedEvents = timer.scheduleWithFixedDelay(this::sendEvent, 0, 700, MILLISECONDS);
    }
  }

  private void lookUpStock() {
    var random = ThreadLocalRandom.current();
    for (int left = random.nextInt(12); left > 0; left--) {
      warehouses.stock(WAREHOUSES.get(random.nextInt(WAREHOUSES.size())));
    }
  }

  private void sendEvent() {
    int number = events.incrementAndGet();
    webhooks.deliver(CUSTOMERS.get(number % CUSTOMERS.size()), "order " + number + " paid");
  }

  @EventListener(ContextClosedEvent.class)
  void stop() {
    timer.shutdown();
  }
}
