package dev.retry.spring.observe;

import java.util.Map;

/** A bean by which another module shows its settings in the endpoint, beside the strategies. */
public interface EndpointSection {

  String name();

  Map<String, Object> values();
}
