package dev.retry.internal.policy;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What listeners are told about which call an event belongs to. A call gets an object of its own
 * only if it has a key or an id, or if one of the user's listeners may ask for the id.
 */
public final class CallIdentity {

  private final String name;
  private final @Nullable String method;
  private final @Nullable String key;
  private @Nullable String id;

  /** If the id is null, a random one is made when it is first needed. */
  public CallIdentity(
      String name, @Nullable String method, @Nullable String key, @Nullable String id) {
    this.name = name;
    this.method = method;
    this.key = key;
    this.id = id;
  }

  public String name() {
    return name;
  }

  public @Nullable String method() {
    return method;
  }

  public @Nullable String key() {
    return key;
  }

  public synchronized String id() {
    if (id == null) {
      id = UUID.randomUUID().toString();
    }
    return id;
  }
}
