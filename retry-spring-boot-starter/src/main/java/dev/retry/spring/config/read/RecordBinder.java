package dev.retry.spring.config.read;

import dev.retry.spring.config.Percentage;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.WrittenValue;
import java.beans.PropertyEditorSupport;
import java.lang.reflect.Constructor;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.PropertyEditorRegistry;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * Fills a record of properties. Spring's binder gets one written key at a time, so that every bad
 * value is reported, and an inherited one costs nothing.
 */
public record RecordBinder(@Nullable ClassLoader classes, Problems problems) {

  /** A bad value counts as unwritten. Without anything to inherit, a key has its default. */
  public <T extends Record> T fill(
      Class<T> type,
      Collection<SettingKey> keys,
      Map<SettingKey, WrittenValue> own,
      @Nullable T inherited) {
    Constructor<T> constructor = BeanUtils.getResolvableConstructor(type);
    var values = new @Nullable Object[constructor.getParameterCount()];
    int field = 0;
    for (SettingKey key : keys) {
      WrittenValue setting = own.get(key);
      if (setting != null && key.isRemovedBy(setting.text())) {
        values[field++] = key.unwritten();
      } else {
        Object value = setting == null ? null : checked(key, setting);
        values[field++] =
            value != null ? value : inherited != null ? key.valueIn(inherited) : key.unwritten();
      }
    }
    return BeanUtils.instantiateClass(constructor, values);
  }

  private @Nullable Object checked(SettingKey key, WrittenValue setting) {
    String why = "";
    try {
      boolean ours = key.namesClasses() || key.type().toClass() == Percentage.class;
      Object value = bind(key.type(), setting.text(), ours ? this::addEditors : null);
      if (key.accepts(value, setting.text())) {
        return value;
      }
    } catch (BindException | NumberFormatException | NoSuchElementException unreadable) {
      if (NestedExceptionUtils.getMostSpecificCause(unreadable) instanceof BadClassException bad) {
        why = bad.why;
      }
    }
    problems.add(setting.cannotBe(why), key.cure());
    return null;
  }

  public static Object bind(
      ResolvableType type, String text, @Nullable Consumer<PropertyEditorRegistry> editors) {
    if (text.isEmpty()) {
      return List.of(); // No other key can be empty.
    }
    var source = new MapConfigurationPropertySource(Map.of("value", text));
    return new Binder(List.of(source), null, null, editors).bind("value", Bindable.of(type)).get();
  }

  private void addEditors(PropertyEditorRegistry editors) {
    editors.registerCustomEditor(Percentage.class, new Editor(Percentage::parse));
    editors.registerCustomEditor(Class.class, new Editor(this::throwable));
  }

  private Class<?> throwable(String name) {
    try {
      return ClassUtils.forName(name, classes).asSubclass(Throwable.class);
    } catch (ClassNotFoundException | LinkageError missing) {
      throw new BadClassException("the class " + name + " is not on the class path");
    } catch (ClassCastException other) {
      throw new BadClassException(name + " is not a Throwable");
    }
  }

  private static final class Editor extends PropertyEditorSupport {
    private final Function<String, Object> parser;

    Editor(Function<String, Object> parser) {
      this.parser = parser;
    }

    @Override
    public void setAsText(String text) {
      setValue(parser.apply(text));
    }
  }

  private static final class BadClassException extends IllegalArgumentException {
    private final String why;

    BadClassException(String why) {
      this.why = why;
    }
  }
}
