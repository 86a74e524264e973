package dev.retry.durable.internal.store;

import static dev.retry.durable.internal.json.StoredJson.MAPPER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.util.Arrays;
import java.util.Set;

/** Splits a row's JSON into its fields, and keeps some of them exactly as they were written. */
final class RowJson {

  private RowJson() {}

  /** The values of fields that are not to be parsed stay text, which {@link #verbatim} gives. */
  static ObjectNode parse(byte[] data, Set<String> parsed) throws IOException {
    ObjectNode json = MAPPER.createObjectNode();
    try (JsonParser parser = MAPPER.createParser(data)) {
      parser.nextToken();
      for (String field; (field = parser.nextFieldName()) != null; ) {
        if (parser.nextToken() == JsonToken.VALUE_NULL) {
          json.putNull(field);
        } else if (parsed.contains(field)) {
          json.set(field, MAPPER.readTree(parser));
        } else {
          int from = (int) parser.currentTokenLocation().getByteOffset();
          parser.skipChildren().finishToken();
          int length = (int) parser.currentLocation().getByteOffset() - from;
          json.putRawValue(field, new RawValue(new String(data, from, length, UTF_8)));
        }
      }
    }
    return json;
  }

  static String verbatim(JsonNode value) {
    return ((RawValue) ((POJONode) value).getPojo()).rawValue().toString();
  }

  /**
   * The fields from {@code created} on, as an object. That field follows the array of arguments,
   * and no later text can look like it, since quotes in a text are escaped.
   */
  static byte[] fromCreated(byte[] tail) throws IOException {
    int end = new String(tail, ISO_8859_1).lastIndexOf("],\"created\":\"");
    if (end < 0) {
      throw new IOException("The end of the arguments is not in these bytes");
    }
    byte[] rest = Arrays.copyOfRange(tail, end + 1, tail.length);
    rest[0] = '{';
    return rest;
  }
}
