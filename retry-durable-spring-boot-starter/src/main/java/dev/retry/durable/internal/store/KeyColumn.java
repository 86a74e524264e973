package dev.retry.durable.internal.store;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a key, or the value of {@code orderedBy}, into what its column holds. A short, plain text
 * stays as it is. Any other becomes a digest, since databases limit the length of an indexed text,
 * refuse a NUL, or ignore spaces at the end. The row's JSON has the text itself.
 */
public final class KeyColumn {

  private static final String DIGEST = "#";
  private static final Pattern PLAIN = Pattern.compile("(?!#)[ -~]{0,99}[!-~]");

  private KeyColumn() {}

  public static String of(String text) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    // An encoder would replace half a surrogate pair, and so merge different keys.
    ByteBuffer chars = ByteBuffer.allocate(text.length() * Character.BYTES);
    chars.asCharBuffer().put(text);
    try {
      return DIGEST
          + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(chars.array()));
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  static @Nullable String ofNullable(@Nullable String text) {
    return text == null ? null : of(text);
  }

  static boolean isDigest(String column) {
    return column.startsWith(DIGEST);
  }
}
