package dev.retry.spring.observe;

import java.util.Map;

/** A bean through which another module adds a section to {@code /actuator/retry}. */
public interface EndpointSection {

  String name();

  Map<String, Object> values();
}
