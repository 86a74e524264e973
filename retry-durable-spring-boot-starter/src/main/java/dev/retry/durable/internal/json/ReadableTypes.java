package dev.retry.durable.internal.json;

import static dev.retry.durable.internal.json.StoredJson.MAPPER;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.introspect.AnnotatedClassResolver;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells at start-up whether a type, and all that it holds, can be read from JSON. */
final class ReadableTypes {

  private static final DeserializationConfig CONFIG = MAPPER.getDeserializationConfig();

  private ReadableTypes() {}

  /** Says why the type cannot be read, or null if it can. */
  static @Nullable String whyNot(JavaType root) {
    var context =
        ((DefaultDeserializationContext) MAPPER.getDeserializationContext())
            .createDummyInstance(CONFIG);
    Set<JavaType> seen = new HashSet<>();
    Queue<JavaType> open = new ArrayDeque<>(List.of(root));
    for (JavaType type; (type = open.poll()) != null; ) {
      if (!seen.add(type)) {
        continue;
      }
      String name = type.getRawClass().getName();
      if (type.hasRawClass(Class.class)) {
        return "a row may name no class to load";
      }
      try {
        JsonDeserializer<?> reader = context.findRootValueDeserializer(type);
        if (reader instanceof AbstractDeserializer) {
          return name + " is abstract";
        }
        if (reader instanceof BeanDeserializerBase bean
            && !bean.getValueInstantiator().canInstantiate()) {
          return name + " has no constructor that JSON can use";
        }
        open.addAll(partsOf(type, reader));
      } catch (JsonMappingException unreadable) {
        return name + " is refused (" + unreadable.getOriginalMessage() + ")";
      }
    }
    return null;
  }

  private static List<JavaType> partsOf(JavaType type, JsonDeserializer<?> reader) {
    List<JavaType> parts = new ArrayList<>();
    parts.add(type.getKeyType());
    parts.add(type.getContentType());
    if (reader instanceof BeanDeserializerBase bean) {
      bean.properties()
          .forEachRemaining(
              property -> parts.add(hasOwnReader(property) ? null : property.getType()));
    } else if (type.isAbstract() && !type.isContainerType()) {
      MAPPER
          .getSubtypeResolver()
          .collectAndResolveSubtypesByClass(
              CONFIG, AnnotatedClassResolver.resolve(CONFIG, type, CONFIG))
          .forEach(
              subtype ->
                  parts.add(
                      MAPPER.getTypeFactory().constructSpecializedType(type, subtype.getType())));
    }
    parts.removeIf(Objects::isNull);
    return parts;
  }

  private static boolean hasOwnReader(SettableBeanProperty property) {
    return property.getAnnotation(JsonDeserialize.class) != null
        || property.getAnnotation(JsonTypeInfo.class) != null;
  }
}
