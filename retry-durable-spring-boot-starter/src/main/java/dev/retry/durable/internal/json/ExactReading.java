package dev.retry.durable.internal.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.deser.std.JsonNodeDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdDeserializer;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ReflectionUtils;

/**
 * Reads what {@link StoredJson#MAPPER} has written, and restores three things that Jackson would
 * lose by default: read-only properties, the digits in a {@code JsonNode}, and Kotlin's objects.
 */
final class ExactReading {

  static final ObjectMapper READER =
      StoredJson.mapper(new ReadOnlyIsReadBack())
          .registerModule(
              new SimpleModule(ExactReading.class.getName()) {
                @Override
                public void setupModule(SetupContext context) {
                  context.addDeserializers(new Readers());
                }
              });

  private ExactReading() {}

  /** {@code READ_ONLY} protects a field from an API's clients, but a row is our own writing. */
  private static final class ReadOnlyIsReadBack extends JacksonAnnotationIntrospector {
    @Override
    public JsonProperty.@Nullable Access findPropertyAccess(Annotated member) {
      JsonProperty.Access access = super.findPropertyAccess(member);
      return access == JsonProperty.Access.READ_ONLY ? JsonProperty.Access.AUTO : access;
    }
  }

  private static final class Readers extends Deserializers.Base {
    @Override
    public JsonDeserializer<?> findTreeNodeDeserializer(
        Class<? extends JsonNode> type, DeserializationConfig config, BeanDescription description) {
      return new TreeReader(type);
    }

    @Override
    public @Nullable JsonDeserializer<?> findBeanDeserializer(
        JavaType type, DeserializationConfig config, BeanDescription description) {
      Object singleton = kotlinObject(type.getRawClass());
      return singleton == null ? null : new SingletonReader(singleton);
    }
  }

  /** Kotlin keeps an object in the field INSTANCE, and a companion in a field of its owner. */
  private static @Nullable Object kotlinObject(Class<?> type) {
    if (!KotlinDetector.isKotlinType(type)) {
      return null;
    }
    Field field = ReflectionUtils.findField(type, "INSTANCE", type);
    if (field == null && type.getDeclaringClass() != null) {
      field = ReflectionUtils.findField(type.getDeclaringClass(), type.getSimpleName(), type);
    }
    // A class whose companion has a property INSTANCE gets such a field too.
    boolean isObject =
        field != null
            && Modifier.isStatic(field.getModifiers())
            && Arrays.stream(type.getDeclaredConstructors())
                .allMatch(
                    made ->
                        made.isSynthetic()
                            || (Modifier.isPrivate(made.getModifiers())
                                && made.getParameterCount() == 0));
    return field != null && isObject && field.trySetAccessible()
        ? ReflectionUtils.getField(field, null)
        : null;
  }

  /** Skips the stored properties, since setting them would change the one shared instance. */
  private static final class SingletonReader extends StdDeserializer<Object> {
    private final transient Object singleton;

    SingletonReader(Object singleton) {
      super(singleton.getClass());
      this.singleton = singleton;
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
      // After the name of a subtype, the parser is already inside the object.
      while (json.hasToken(JsonToken.FIELD_NAME)) {
        json.nextToken();
        json.skipChildren().nextToken();
      }
      json.skipChildren();
      return singleton;
    }

    @Override
    public Object deserializeWithType(
        JsonParser json, DeserializationContext context, TypeDeserializer types)
        throws IOException {
      return types.deserializeTypedFromAny(json, context);
    }
  }

  /** Reads a fraction as a double only where a double prints as the same digits. */
  private static final class TreeReader extends StdDeserializer<JsonNode> {
    private final Class<? extends JsonNode> type;

    TreeReader(Class<? extends JsonNode> type) {
      super(type);
      this.type = type;
    }

    @Override
    public JsonNode deserialize(JsonParser json, DeserializationContext context)
        throws IOException {
      JsonNode tree = read(json, context);
      boolean container = type == ObjectNode.class || type == ArrayNode.class;
      return !container || type.isInstance(tree)
          ? tree
          : (JsonNode) context.handleUnexpectedToken(type, json);
    }

    private static JsonNode read(JsonParser json, DeserializationContext context)
        throws IOException {
      if (json.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
        String digits = json.getText();
        double rounded = Double.parseDouble(digits);
        return Double.toString(rounded).equals(digits)
            ? DoubleNode.valueOf(rounded)
            : DecimalNode.valueOf(new BigDecimal(digits));
      }
      if (json.hasToken(JsonToken.START_ARRAY)) {
        ArrayNode array = context.getNodeFactory().arrayNode();
        while (json.nextToken() != JsonToken.END_ARRAY) {
          array.add(read(json, context));
        }
        return array;
      }
      if (json.hasToken(JsonToken.START_OBJECT) || json.hasToken(JsonToken.FIELD_NAME)) {
        ObjectNode object = context.getNodeFactory().objectNode();
        String name =
            json.hasToken(JsonToken.FIELD_NAME) ? json.currentName() : json.nextFieldName();
        for (; name != null; name = json.nextFieldName()) {
          json.nextToken();
          object.set(name, read(json, context));
        }
        return object;
      }
      return JsonNodeDeserializer.getDeserializer(JsonNode.class).deserialize(json, context);
    }

    @Override
    public Object deserializeWithType(
        JsonParser json, DeserializationContext context, TypeDeserializer types)
        throws IOException {
      return types.deserializeTypedFromAny(json, context);
    }

    @Override
    public @Nullable JsonNode getNullValue(DeserializationContext context)
        throws JsonMappingException {
      return JsonNodeDeserializer.getDeserializer(type).getNullValue(context);
    }

    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) {
      return null;
    }
  }
}
