package dev.retry.sample.tour;

import dev.retry.sample.checkout.Warehouses;
import dev.retry.sample.checkout.Webhooks;
import dev.retry.sample.partners.FlakyHosts;
import java.util.List;
import org.springframework.stereotype.Component;

/** The scenes in which one of several hosts is down, and the others carry on. */
@Component
class KeyScenes {

  private static final List<String> EVENTS = List.of("paid", "shipped");

  private final Warehouses warehouses;
  private final Webhooks webhooks;
  private final FlakyHosts hosts;
  private final Narrator narrator;

  KeyScenes(Warehouses warehouses, Webhooks webhooks, FlakyHosts hosts, Narrator narrator) {
    this.warehouses = warehouses;
    this.webhooks = webhooks;
    this.hosts = hosts;
    this.narrator = narrator;
  }

  void play() {
    circuitPerHost();
    webhooksInOrder();
  }

  private void circuitPerHost() {
    narrator.scene("14. One of three warehouses is down, and only the circuit of its key opens");
    hosts.set("lyon", FlakyHosts.State.DOWN);
    warehouses.stock("lyon");
    warehouses.stock("lyon");
    List<String> answers =
        List.of("lyon", "leeds", "porto").stream()
            .map(host -> host + ": " + warehouses.stock(host))
            .toList();
    narrator.conclude(String.join(", ", answers));
  }

  private void webhooksInOrder() {
    narrator.scene("15. Webhooks reach each customer in order, while the florist's server is down");
    hosts.set("florist", FlakyHosts.State.DOWN);
    for (String event : EVENTS) {
      List.of("florist", "bakery", "garage").forEach(customer -> webhooks.deliver(customer, event));
    }
    narrator.awaitLine("webhooks", "wait");
    awaitEvents("bakery");
    awaitEvents("garage");
    narrator.conclude(received("bakery") + ", " + received("garage") + ", " + received("florist"));

    hosts.set("florist", FlakyHosts.State.UP);
    awaitEvents("florist");
    narrator.conclude("after the repair, " + received("florist"));
  }

  private void awaitEvents(String customer) {
    narrator.await(
        "the events of the " + customer,
        () -> narrator.countLines("webhooks", customer, "SUCCESS") == EVENTS.size());
  }

  private String received(String customer) {
    return customer + " has " + hosts.received(customer);
  }
}
