package dev.retry.spring.config.read;

import dev.retry.spring.config.Problems;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.WrittenValue;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ClassUtils;

/**
 * Fills a record of properties from written values. It reads one key at a time, so that every bad
 * value is reported and not only the first.
 */
record RecordBinder(@Nullable ClassLoader classes, Refusals refusals) {

  /** Hears of each value that cannot be used. */
  interface Refusals {
    /** The reason is empty where the key's own cure says enough. */
    void refuse(SettingKey key, WrittenValue value, String reason);
  }

  /** Returns a binder that reports each bad value as a problem. */
  static RecordBinder reportingTo(Problems problems, @Nullable ClassLoader classes) {
    return new RecordBinder(
        classes, (key, value, reason) -> problems.add(value.cannotBe(reason), key.cure()));
  }

  /** A key that is not written, or has a bad value, takes the inherited value or its default. */
  <T extends Record> T fill(
      Class<T> type,
      Collection<SettingKey> keys,
      Map<SettingKey, WrittenValue> own,
      @Nullable T inherited) {
    Constructor<T> constructor = BeanUtils.getResolvableConstructor(type);
    var values = new @Nullable Object[constructor.getParameterCount()];
    int field = 0;
    for (SettingKey key : keys) {
      values[field++] = valueOf(key, own.get(key), inherited);
    }
    return BeanUtils.instantiateClass(constructor, values);
  }

  private @Nullable Object valueOf(
      SettingKey key, @Nullable WrittenValue written, @Nullable Record inherited) {
    if (written != null && key.isRemovedBy(written.text())) {
      return key.removedValue();
    }
    Object value = written == null ? null : read(key, written);
    if (value != null) {
      return value;
    }
    return inherited == null ? key.defaultValue() : key.valueIn(inherited);
  }

  private @Nullable Object read(SettingKey key, WrittenValue written) {
    Object value = key.parse(written.text());
    if (value == null) {
      refusals.refuse(key, written, "");
    }
    return key.namesClasses() && value instanceof List<?> names ? load(names, key, written) : value;
  }

  private @Nullable List<Class<?>> load(List<?> names, SettingKey key, WrittenValue written) {
    List<Class<?>> types = new ArrayList<>();
    for (Object name : names) {
      try {
        types.add(ClassUtils.forName(name.toString(), classes).asSubclass(Throwable.class));
      } catch (ClassNotFoundException | LinkageError missing) {
        refusals.refuse(key, written, "the class " + name + " is not on the class path");
        return null;
      } catch (ClassCastException other) {
        refusals.refuse(key, written, name + " is not a Throwable");
        return null;
      }
    }
    return List.copyOf(types);
  }
}
