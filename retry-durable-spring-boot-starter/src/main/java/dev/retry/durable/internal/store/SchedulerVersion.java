package dev.retry.durable.internal.store;

import dev.retry.spring.config.Problems;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/** Refuses a db-scheduler that is too old, which an application's own dependency can bring. */
public final class SchedulerVersion {

  private static final int MAJOR = 16;
  private static final int MINOR = 12;

  private static final String DESCRIPTOR =
      "META-INF/maven/com.github.kagkarlsson/db-scheduler/pom.properties";

  /** What to do about a version that does not fit. */
  public static final String CURE =
      "Set the version of com.github.kagkarlsson:db-scheduler, and of its starter if you use that, to %s.%s.0."
          .formatted(MAJOR, MINOR);

  private SchedulerVersion() {}

  /** A jar that was repackaged without its descriptor passes. */
  static void require(ClassLoader loader) {
    String version;
    try {
      version =
          PropertiesLoaderUtils.loadAllProperties(DESCRIPTOR, loader).getProperty("version", "");
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    Matcher found = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})").matcher(version);
    if (found.lookingAt()) {
      int major = Integer.parseInt(found.group(1));
      if (major < MAJOR || (major == MAJOR && Integer.parseInt(found.group(2)) < MINOR)) {
        var problems = new Problems();
        problems.add(
            "Durable calls need db-scheduler %s.%s or later, but the application has %s."
                .formatted(MAJOR, MINOR, version),
            CURE);
        problems.throwIfAny();
      }
    }
  }
}
