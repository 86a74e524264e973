package dev.retry.durable.internal.enqueue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.UUID;

/** Makes the ids of stored calls. */
public final class CallIds {

  private CallIds() {}

  /** The id of a call with {@code unique}. Users may compute it too, so the formula is fixed. */
  public static String ofUnique(String name, String value) {
    return UUID.nameUUIDFromBytes((name + '\0' + value).getBytes(UTF_8)).toString();
  }

  /** A UUID of version 7, which sorts by time: the index stays compact, and lists are in order. */
  static String fresh(Instant now) {
    UUID random = UUID.randomUUID();
    long high = now.toEpochMilli() << 16 | 0x7000 | (random.getMostSignificantBits() & 0xfff);
    return new UUID(high, random.getLeastSignificantBits()).toString();
  }
}
