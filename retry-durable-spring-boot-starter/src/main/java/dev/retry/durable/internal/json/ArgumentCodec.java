package dev.retry.durable.internal.json;

import static dev.retry.durable.internal.json.StoredJson.MAPPER;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.BeanMethod;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One method's arguments as a JSON array, by the declared types of its parameters. */
public final class ArgumentCodec {

  private static final int MAX_BYTES = 1024 * 1024;

  private final BeanMethod site;
  private final List<JavaType> types;

  public ArgumentCodec(BeanMethod site) {
    this.site = site;
    JavaType owner =
        MAPPER.constructType(site.type()).findSuperType(site.method().getDeclaringClass());
    this.types =
        Arrays.stream(site.method().getGenericParameterTypes())
            .map(type -> MAPPER.getTypeFactory().resolveMemberType(type, owner.getBindings()))
            .toList();
  }

  public void check(Problems problems) {
    for (int i = 0; i < types.size(); i++) {
      String why = ReadableTypes.whyNot(types.get(i));
      if (why != null) {
        problems.add(
            site.name()
                + " is @Durable, but JSON cannot read its "
                + parameter(i)
                + ": "
                + why
                + ".",
            "Pass an id, a record or a plain class. An abstract type needs @JsonTypeInfo(use = NAME).");
      }
    }
  }

  /** Reads them back, since only now is there a caller to tell. */
  public String write(@Nullable Object[] values) {
    try {
      var bytes = new ByteArrayOutputStream();
      try (JsonGenerator json = MAPPER.createGenerator(bytes)) {
        json.writeStartArray();
        for (int i = 0; i < values.length; i++) {
          MAPPER.writerFor(types.get(i)).writeValue(json, values[i]);
        }
        json.writeEndArray();
      }
      if (bytes.size() > MAX_BYTES) {
        throw refusal(
            "its arguments are "
                + bytes.size()
                + " bytes of JSON, and the limit is 1 MB. Store the data yourself and pass its id.",
            null);
      }
      String text = bytes.toString(UTF_8);
      @Nullable Object[] copies = read(text);
      for (int i = 0; i < values.length; i++) {
        String change = RoundTripCheck.change(values[i], copies[i]);
        if (change != null) {
          throw refusal(
              "in its " + parameter(i) + ", " + change + ". Declare the exact type.", null);
        }
      }
      return text;
    } catch (IOException failure) {
      throw refusal(
          "its arguments cannot be written as JSON and read back. Pass an id, a record or a plain class.",
          failure);
    }
  }

  public @Nullable Object[] read(String text) throws IOException {
    try (JsonParser json = MAPPER.createParser(text)) {
      @Nullable Object[] values = new Object[types.size()];
      boolean fits = json.nextToken() == JsonToken.START_ARRAY;
      for (int i = 0; fits && i < values.length; i++) {
        fits = json.nextToken() != JsonToken.END_ARRAY;
        values[i] = fits ? MAPPER.readValue(json, types.get(i)) : null;
      }
      if (!fits || json.nextToken() != JsonToken.END_ARRAY) {
        throw JsonMappingException.from(
            json, site.name() + " takes " + values.length + " arguments");
      }
      return values;
    }
  }

  private String parameter(int index) {
    return "parameter " + (index + 1) + " (" + types.get(index).getRawClass().getSimpleName() + ")";
  }

  private IllegalArgumentException refusal(String why, @Nullable Exception cause) {
    return new IllegalArgumentException(
        "The call of " + site.name() + " was not stored: " + why, cause);
  }
}
