package dev.retry.sample.checkout;

import dev.retry.durable.Durable;
import dev.retry.sample.partners.FlakyHosts;
import dev.retry.spring.Retryable;
import org.springframework.stereotype.Service;

/** Tells each customer's server what has happened to their orders. */
@Service
public class Webhooks {

  private final FlakyHosts hosts;

  Webhooks(FlakyHosts hosts) {
    this.hosts = hosts;
  }

  /** A customer's events wait for each other, and for no other customer's. */
  @Durable(value = "webhook", orderedBy = "#customer", keep = "5m")
  @Retryable(strategy = "webhooks", key = "#customer")
  public void deliver(String customer, String event) {
    hosts.post(customer, event);
  }
}
