package dev.retry.sample.partners;

import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Lets you break and repair a warehouse or a customer's server with curl. */
@RestController
class HostsController {

  private final FlakyHosts hosts;

  HostsController(FlakyHosts hosts) {
    this.hosts = hosts;
  }

  @PostMapping("/hosts/{host}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void set(@PathVariable String host, @RequestParam FlakyHosts.State state) {
    hosts.set(host, state);
  }

  @GetMapping("/hosts/{host}")
  List<String> received(@PathVariable String host) {
    return hosts.received(host);
  }
}
