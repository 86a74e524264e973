package dev.retry.sample.checkout;

import dev.retry.sample.partners.FlakyHosts;
import dev.retry.spring.Retryable;
import org.springframework.stereotype.Service;

/** Asks the warehouses, each on a host of its own, what they have in stock. */
@Service
public class Warehouses {

  private final FlakyHosts hosts;

  Warehouses(FlakyHosts hosts) {
    this.hosts = hosts;
  }

  /** The key gives each host its own circuit, so one that is down does not cut off the others. */
  @Retryable(strategy = "stock", key = "#host", fallback = "unknown")
  public String stock(String host) {
    return hosts.askForStock(host) + " in stock";
  }

  String unknown(String host) {
    return "unknown";
  }
}
