package dev.retry.internal.limit;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;

/** The forms of a key that are safe to keep and to show. A key is any text, of any length. */
public final class SafeKeys {

  private static final int LONGEST_ID = 64;
  private static final int LONGEST_SHOWN = 100;

  private SafeKeys() {}

  /** A short text that is equal only for equal keys. A digest is longer than any key kept whole. */
  static String idOf(String key) {
    if (key.length() <= LONGEST_ID) {
      return key;
    }
    try {
      // A charset would turn all unpaired surrogates into the same byte.
      ByteBuffer chars = ByteBuffer.allocate(2 * key.length());
      chars.asCharBuffer().put(key);
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(chars.array());
      return "#" + HexFormat.of().formatHex(digest);
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError("Every JVM has SHA-256", impossible);
    }
  }

  /** The key cut to 100 characters, with anything escaped that could forge a line of a log. */
  public static String shown(String key) {
    if (key.length() <= LONGEST_SHOWN && key.chars().noneMatch(SafeKeys::needsEscape)) {
      return key;
    }
    var shown = new StringBuilder();
    int index = 0;
    while (index < key.length() && shown.length() < LONGEST_SHOWN) {
      int point = key.codePointAt(index);
      index += Character.charCount(point);
      shown.append(
          needsEscape(point)
              ? String.format(Locale.ROOT, "\\u%04x", point)
              : Character.toString(point));
    }
    return index < key.length() ? shown + "…" : shown.toString();
  }

  private static boolean needsEscape(int point) {
    int type = Character.getType(point);
    return type == Character.CONTROL
        || type == Character.FORMAT
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR
        || type == Character.SURROGATE;
  }
}
