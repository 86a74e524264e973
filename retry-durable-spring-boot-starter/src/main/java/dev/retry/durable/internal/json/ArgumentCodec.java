package dev.retry.durable.internal.json;

import static dev.retry.durable.internal.json.StoredJson.MAPPER;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.BeanMethod;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** Writes and reads one method's arguments as a JSON array, by its parameters' declared types. */
public final class ArgumentCodec {

  private static final int MAX_BYTES = 1024 * 1024;

  private final BeanMethod method;
  private final List<JavaType> types;
  private final AtomicBoolean warnedOfChange = new AtomicBoolean();
  private final AtomicBoolean warnedOfForeignObject = new AtomicBoolean();

  public ArgumentCodec(BeanMethod method) {
    this.method = method;
    JavaType owner =
        MAPPER.constructType(method.type()).findSuperType(method.method().getDeclaringClass());
    this.types =
        Arrays.stream(method.method().getGenericParameterTypes())
            .map(type -> MAPPER.getTypeFactory().resolveMemberType(type, owner.getBindings()))
            .toList();
  }

  /** Adds a problem for each parameter whose type JSON cannot read. */
  public void check(Problems problems) {
    for (int i = 0; i < types.size(); i++) {
      String why = ReadableTypes.whyNot(types.get(i));
      if (why != null) {
        problems.add(
            method.name()
                + " is @Durable, but JSON cannot read its "
                + parameter(i)
                + ": "
                + why
                + ".",
            "Pass an id, a record or a plain class. An abstract type needs @JsonTypeInfo(use = NAME).");
      }
    }
  }

  /**
   * Writes the arguments and reads them back, since only now is there a caller to tell.
   *
   * @throws IllegalArgumentException if the call could never run with them
   */
  public String write(@Nullable Object[] values) {
    try {
      String text = serialize(values);
      @Nullable Object[] copies = decode(text);
      // A read-only property that comes back as another class only earns the warning below.
      if (changeOfClass(values, copies) != null) {
        String change = changeOfClass(values, decode(text, MAPPER));
        if (change != null) {
          throw refusal(change + ". Declare the exact type.", null);
        }
      }
      warnOfChangedFields(values, copies);
      return text;
    } catch (IOException failure) {
      throw refusal(
          NestedExceptionUtils.getMostSpecificCause(failure)
                  instanceof StreamConstraintsException limit
              ? "its arguments cannot be written as JSON and read back: "
                  + limit.getOriginalMessage()
                  + ". Pass an id, or smaller data without a cycle."
              : "its arguments cannot be written as JSON and read back. Pass an id, a record or a plain class.",
          failure);
    }
  }

  /** Writes one more array around the arguments, because in a row they lie one level deeper. */
  private String serialize(@Nullable Object[] values) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = MAPPER.createGenerator(bytes)) {
      json.writeStartArray();
      json.writeStartArray();
      for (int i = 0; i < values.length; i++) {
        MAPPER.writerFor(types.get(i)).writeValue(json, values[i]);
      }
      json.writeEndArray();
      json.writeEndArray();
    }
    int size = bytes.size() - 2;
    if (size > MAX_BYTES) {
      throw refusal(
          "its arguments are "
              + size
              + " bytes of JSON, and the limit is 1 MB. Store the data yourself and pass its id.",
          null);
    }
    return new String(bytes.toByteArray(), 1, size, UTF_8);
  }

  private @Nullable String changeOfClass(@Nullable Object[] values, @Nullable Object[] copies)
      throws IOException {
    for (int i = 0; i < values.length; i++) {
      String change = RoundTripCheck.change(values[i], copies[i]);
      if (change != null) {
        return "in its " + parameter(i) + ", " + change;
      }
    }
    return null;
  }

  private void warnOfChangedFields(@Nullable Object[] values, @Nullable Object[] copies) {
    if (warnedOfChange.get()) {
      return;
    }
    List<String> places = new ArrayList<>();
    Parameter[] parameters = method.method().getParameters();
    for (int i = 0; i < values.length; i++) {
      places.addAll(ChangedFields.between(parameters[i].getName(), values[i], copies[i]));
    }
    if (!places.isEmpty() && !warnedOfChange.getAndSet(true)) {
      Logs.RETRY.warn(
          method.name()
              + " is @Durable, and its attempts will get another value than was sent for "
              + String.join(", ", places)
              + ". A getter, a setter, a constructor or an annotation changes it on the way through JSON."
              + " Pass an id or a plain record, or mark the field transient or @JsonIgnore if attempts do not need it.");
    }
  }

  /** Reads the arguments of a row for an attempt. */
  public @Nullable Object[] read(String text) throws IOException {
    @Nullable Object[] values = decode(text);
    if (!warnedOfForeignObject.get() && text.indexOf('{') >= 0) {
      warnOfForeignObject(MAPPER.readTree(text), values);
    }
    return values;
  }

  private void warnOfForeignObject(JsonNode stored, @Nullable Object[] values) {
    for (int i = 0; i < values.length; i++) {
      Class<?> type = UnknownFieldsCheck.find(stored.path(i), values[i]);
      if (type != null && !warnedOfForeignObject.getAndSet(true)) {
        Logs.RETRY.warn(
            method.name()
                + " runs a stored call whose "
                + parameter(i)
                + " has none of the fields of "
                + type.getName()
                + ", so that object is empty. If another application stores calls of this name in the same table,"
                + " give each application its own retry.durable.table.");
      }
    }
  }

  /** A read-only property may be of a type that JSON cannot read. The call then runs without it. */
  private @Nullable Object[] decode(String text) throws IOException {
    try {
      return decode(text, ExactReading.READER);
    } catch (JsonMappingException unreadable) {
      return decode(text, MAPPER);
    }
  }

  private @Nullable Object[] decode(String text, ObjectMapper reader) throws IOException {
    try (JsonParser json = reader.createParser(text)) {
      @Nullable Object[] values = new Object[types.size()];
      boolean fits = json.nextToken() == JsonToken.START_ARRAY;
      for (int i = 0; fits && i < values.length; i++) {
        fits = json.nextToken() != JsonToken.END_ARRAY;
        values[i] = fits ? reader.readValue(json, types.get(i)) : null;
      }
      if (!fits || json.nextToken() != JsonToken.END_ARRAY) {
        throw JsonMappingException.from(
            json, method.name() + " takes " + values.length + " arguments");
      }
      return values;
    }
  }

  private String parameter(int index) {
    return "parameter " + (index + 1) + " (" + types.get(index).getRawClass().getSimpleName() + ")";
  }

  private IllegalArgumentException refusal(String why, @Nullable Exception cause) {
    return new IllegalArgumentException(
        "The call of " + method.name() + " was not stored: " + why, cause);
  }
}
