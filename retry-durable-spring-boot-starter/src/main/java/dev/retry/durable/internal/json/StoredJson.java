package dev.retry.durable.internal.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.ConstructorDetector;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.fasterxml.jackson.module.paramnames.ParameterNamesModule;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Function;

/** The private mapper. Its settings are part of the stored format, so a change breaks old rows. */
public final class StoredJson {

  public static final ObjectMapper MAPPER = mapper(new JacksonAnnotationIntrospector());

  private StoredJson() {}

  static ObjectMapper mapper(AnnotationIntrospector annotations) {
    return JsonMapper.builder()
        .annotationIntrospector(annotations)
        .addModules(new Jdk8Module(), new JavaTimeModule(), new ParameterNamesModule(), exact())
        // A field without a getter would be lost in silence.
        .visibility(PropertyAccessor.FIELD, Visibility.ANY)
        .constructorDetector(ConstructorDetector.USE_PROPERTIES_BASED)
        .polymorphicTypeValidator(new NoClassNames())
        .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
        .disable(MapperFeature.USE_GETTERS_AS_SETTERS)
        .disable(
            SerializationFeature.FAIL_ON_EMPTY_BEANS,
            SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
            SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
        .disable(
            DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
            DeserializationFeature.ACCEPT_FLOAT_AS_INT,
            DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
        .build();
  }

  /**
   * Jackson would lose a set's order and a timestamp's nanoseconds, and shift a date by its zone.
   */
  private static SimpleModule exact() {
    var module = new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class);
    asText(module, Date.class, Date::toLocalDate, Date::valueOf);
    asText(
        module, Timestamp.class, Timestamp::toInstant, text -> Timestamp.from(Instant.parse(text)));
    return module;
  }

  private static <T> void asText(
      SimpleModule module, Class<T> type, Function<T, Object> write, Function<String, T> read) {
    module.addSerializer(
        type,
        new ToStringSerializerBase(type) {
          @Override
          public String valueToString(Object value) {
            return write.apply(type.cast(value)).toString();
          }
        });
    module.addDeserializer(
        type,
        new FromStringDeserializer<T>(type) {
          @Override
          protected T _deserialize(String text, DeserializationContext context) {
            return read.apply(text);
          }
        });
  }

  private static final class NoClassNames extends PolymorphicTypeValidator.Base {
    @Override
    public Validity validateBaseType(MapperConfig<?> config, JavaType type) {
      return Validity.DENIED;
    }
  }
}
