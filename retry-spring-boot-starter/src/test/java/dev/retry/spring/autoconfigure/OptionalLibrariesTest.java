package dev.retry.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Runs the README's example in a class loader that has only some of the optional libraries. */
@Tag("slow")
class OptionalLibrariesTest {

  private static final String REQUIRED =
      "retry-core|spring-boot|spring-boot-autoconfigure|spring-(aop|beans|context|core|expression|jcl)|aspectjweaver|commons-logging|micrometer-(observation|commons)";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nothing-else",
        "spring-tx|spring-web|context-propagation",
        "httpclient5|httpcore5|stripe-java|sdk-core|spring-ai-retry",
        "reactor-core|reactive-streams|micrometer-core|spring-security-core",
        "spring-boot-actuator|spring-boot-actuator-autoconfigure|kotlin-stdlib|kotlin-reflect"
      })
  void theStarterWorksWithOnlyThese(String optional) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry :
        StringUtils.tokenizeToStringArray(
            System.getProperty("java.class.path"), File.pathSeparator)) {
      File file = new File(entry);
      if (file.isDirectory()
          || file.getName().matches("(" + REQUIRED + "|" + optional + ")-\\d.*")) {
        urls.add(file.toURI().toURL());
      }
    }
    try (var loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThat(ClassUtils.isPresent("org.slf4j.MDC", loader)).isFalse();
      Method main = loader.loadClass("example.shop.Shop").getMethod("main", String[].class);
      String[] arguments = {
        "--retry.strategies.payments.max-attempts=5",
        "--spring.main.register-shutdown-hook=false",
        "--spring.config.name=none"
      };
      ClassLoader previous = ClassUtils.overrideThreadContextClassLoader(loader);
      try {
        assertThatCode(() -> main.invoke(null, (Object) arguments)).doesNotThrowAnyException();
      } finally {
        ClassUtils.overrideThreadContextClassLoader(previous);
      }
    }
  }
}
