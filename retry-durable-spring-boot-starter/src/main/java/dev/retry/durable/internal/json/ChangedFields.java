package dev.retry.durable.internal.json;

import static dev.retry.durable.internal.json.StoredJson.MAPPER;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIgnoreType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Finds the fields whose values differ between an argument and its copy from JSON. It reads the
 * fields themselves, because a getter may mask a value and {@code equals} may leave one out.
 */
final class ChangedFields {

  private static final int MOST_PLACES = 10;

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return comparedFields(type);
        }
      };

  private final Set<String> places = new LinkedHashSet<>();
  private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Pair> open = new ArrayDeque<>();

  private record Pair(String place, @Nullable Object sent, @Nullable Object copy) {}

  private ChangedFields() {}

  /**
   * The places that differ, such as {@code order.lines[].price}. None of them has a value in it.
   */
  static Set<String> between(String name, @Nullable Object sent, @Nullable Object copy) {
    var search = new ChangedFields();
    search.open.add(new Pair(name, sent, copy));
    for (Pair pair; search.places.size() < MOST_PLACES && (pair = search.open.poll()) != null; ) {
      if (!search.match(pair.place(), pair.sent(), pair.copy())) {
        search.places.add(pair.place());
      }
    }
    return search.places;
  }

  /** False if the two differ at this level. Their parts are left to be compared later. */
  @SuppressWarnings("ReferenceEquality")
  private boolean match(String place, @Nullable Object sent, @Nullable Object copy) {
    if (sent == null || copy == null || sent == copy) {
      return sent == copy;
    }
    if (sent instanceof Map<?, ?> map && copy instanceof Map<?, ?> other) {
      List<?> keys =
          sent instanceof SortedMap
              ? new ArrayList<>(other.keySet())
              : inOrderOf(map.keySet(), other.keySet());
      return matchAll(place + "[key]", map.keySet(), keys)
          && matchAll(place + "[]", map.values(), keys.stream().map(other::get).toList());
    }
    if (sent instanceof Collection<?> elements && copy instanceof Collection<?> others) {
      boolean unordered = sent instanceof Set && !(sent instanceof SortedSet);
      return matchAll(place + "[]", elements, unordered ? inOrderOf(elements, others) : others);
    }
    if (sent instanceof Object[] elements && copy instanceof Object[] others) {
      return matchAll(place + "[]", Arrays.asList(elements), Arrays.asList(others));
    }
    if (sent instanceof Optional<?> optional && copy instanceof Optional<?> other) {
      return open.add(new Pair(place, optional.orElse(null), other.orElse(null)));
    }
    if (sent instanceof AtomicReference<?> reference && copy instanceof AtomicReference<?> other) {
      return open.add(new Pair(place, reference.get(), other.get()));
    }
    // A tree's kinds of node do not matter, and comparing two URLs would look their hosts up.
    if (sent instanceof JsonNode || sent instanceof URL) {
      return sent.toString().equals(copy.toString());
    }
    Class<?> type = sent.getClass();
    if (type != copy.getClass()) {
      return false;
    }
    if (type.isArray() || isOfTheJdk(type)) {
      return Objects.deepEquals(sent, copy) || (!type.isArray() && printsTheSame(sent, copy));
    }
    if (visited.add(sent) && !(hasOwnFormat(type) && sent.equals(copy))) {
      for (Field field : FIELDS.get(type)) {
        open.add(
            new Pair(
                place + "." + field.getName(),
                ReflectionUtils.getField(field, sent),
                ReflectionUtils.getField(field, copy)));
      }
    }
    return true;
  }

  private boolean matchAll(String place, Collection<?> sent, Collection<?> copies) {
    if (sent.size() != copies.size()) {
      return false;
    }
    Iterator<?> copy = copies.iterator();
    sent.forEach(element -> open.add(new Pair(place, element, copy.next())));
    return true;
  }

  /** The copies, each where its equal stands. They keep their order if one has no equal. */
  private static List<?> inOrderOf(Collection<?> sent, Collection<?> copies) {
    Map<Object, Object> byValue = new HashMap<>();
    copies.forEach(copy -> byValue.put(copy, copy));
    return sent.size() == copies.size() && byValue.keySet().containsAll(sent)
        ? sent.stream().map(byValue::get).toList()
        : new ArrayList<>(copies);
  }

  private static boolean isOfTheJdk(Class<?> type) {
    return type.getClassLoader() == null
        || type.getClassLoader().equals(ClassLoader.getPlatformClassLoader());
  }

  /**
   * For the JDK's classes without {@code equals}, such as {@code AtomicLong} and {@code Pattern}.
   */
  private static boolean printsTheSame(Object sent, Object copy) {
    return ClassUtils.getMethod(sent.getClass(), "equals", Object.class).getDeclaringClass()
            == Object.class
        && (ClassUtils.getMethod(sent.getClass(), "toString").getDeclaringClass() == Object.class
            || sent.toString().equals(copy.toString()));
  }

  /** A class that is written as one value, such as an id, may have fields that only cache. */
  private static boolean hasOwnFormat(Class<?> type) {
    try {
      return !(MAPPER.getSerializerProviderInstance().findValueSerializer(type)
          instanceof BeanSerializerBase);
    } catch (JsonMappingException unwritable) {
      return false;
    }
  }

  private static List<Field> comparedFields(Class<?> type) {
    Set<String> ignored = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Method method : ReflectionUtils.getAllDeclaredMethods(type)) {
      if (isIgnored(AnnotationUtils.findAnnotation(method, JsonIgnore.class))) {
        ignored.add(method.getName());
        ignored.add(method.getName().replaceFirst("^(get|is|set)", ""));
      }
    }
    JsonIgnoreProperties listed = AnnotationUtils.findAnnotation(type, JsonIgnoreProperties.class);
    if (listed != null && !listed.allowGetters()) {
      ignored.addAll(List.of(listed.value()));
    }
    List<Field> fields = new ArrayList<>();
    ReflectionUtils.doWithFields(
        type,
        fields::add,
        field ->
            (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                // Compilers and agents add such fields, as for a Kotlin property that is lazy.
                && !field.getName().contains("$")
                && !ignored.contains(field.getName())
                && !isIgnored(field.getAnnotation(JsonIgnore.class))
                && !field.getType().isAnnotationPresent(JsonIgnoreType.class)
                && !isOfTheJdk(field.getDeclaringClass())
                && field.trySetAccessible());
    return List.copyOf(fields);
  }

  private static boolean isIgnored(@Nullable JsonIgnore annotation) {
    return annotation != null && annotation.value();
  }
}
