package dev.retry.spring.config;

import java.beans.PropertyEditorSupport;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.PropertyEditorRegistry;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;

/**
 * Has Spring's binder fill one record. A bad value goes into the report, and counts as unwritten.
 */
final class Binding implements BindHandler {

  private final Map<Key, Setting> settings;
  private final @Nullable ClassLoader classes;
  private final Problems problems;

  Binding(Map<Key, Setting> settings, @Nullable ClassLoader classes, Problems problems) {
    this.settings = settings;
    this.classes = classes;
    this.problems = problems;
  }

  <T extends Record> T to(Class<T> type) {
    var source = new MapConfigurationPropertySource();
    settings.forEach(
        (key, setting) -> {
          if (!key.isRemovedBy(setting.text())) {
            source.put("retry." + key.name(), setting.text());
          }
        });
    return new Binder(List.of(source), null, null, this::addEditors, this)
        .bindOrCreate("retry", type);
  }

  @Override
  public Object onSuccess(
      ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object value) {
    Map.Entry<Key, Setting> bound = find(name);
    Assert.isTrue(
        bound == null || bound.getKey().accepts(value, bound.getValue().text()), "out of range");
    return value;
  }

  @Override
  public @Nullable Object onFailure(
      ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error)
      throws Exception {
    Map.Entry<Key, Setting> bound = find(name);
    if (bound == null) {
      throw error;
    }
    String why =
        NestedExceptionUtils.getMostSpecificCause(error) instanceof BadClassException bad
            ? bad.why
            : "";
    problems.add(bound.getValue().cannotBe(why), bound.getKey().cure());
    return null;
  }

  private Map.@Nullable Entry<Key, Setting> find(ConfigurationPropertyName name) {
    for (Map.Entry<Key, Setting> setting : settings.entrySet()) {
      if (name.toString().equals("retry." + setting.getKey().name())) {
        return setting;
      }
    }
    return null;
  }

  private void addEditors(PropertyEditorRegistry editors) {
    editors.registerCustomEditor(Share.class, new Editor(Share::parse));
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
