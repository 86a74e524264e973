package dev.retry.spring.config;

import java.util.List;

/** The values of the key {@code type}. */
public enum WaitType {
  EXPONENTIAL,
  CONSTANT,
  LINEAR,
  ALWAYS,
  NEVER;

  /** Returns the keys that shape the waits of this type. */
  public List<String> keys() {
    return switch (this) {
      case EXPONENTIAL -> List.of("delay", "max-delay", "multiplier", "jitter");
      case CONSTANT -> List.of("delay");
      case LINEAR -> List.of("delay", "max-delay");
      case ALWAYS, NEVER -> List.of();
    };
  }
}
