package dev.retry.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.test.VirtualClock;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.ConfigDataApplicationContextInitializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.retry.backoff.Sleeper;
import org.springframework.util.ReflectionUtils;

/** Compiles a workspace and starts it, with clocks that record the waits of both libraries. */
final class RunningShop implements AutoCloseable {

  /** What one call did. The outcome is the result, or the simple name of the exception. */
  record Observed(int attempts, List<Long> waits, String outcome) {}

  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();
  private final VirtualClock clock = new VirtualClock();
  private final List<Long> sleeps = new ArrayList<>();
  private final URLClassLoader classes;

  RunningShop(Workspace workspace, Path directory) throws Exception {
    Path output = directory.resolve("classes");
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-parameters", "-d", output.toString(), "-cp"));
    arguments.add(
        Workspace.CLASS_PATH.stream()
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator)));
    workspace.files.forEach(
        (path, text) -> {
          Workspace.write(directory.resolve(path.replace("src/main/resources", "classes")), text);
          if (path.endsWith(".java")) {
            arguments.add(directory.resolve(path).toString());
          }
        });
    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();

    classes = new URLClassLoader(new URL[] {output.toUri().toURL()}, getClass().getClassLoader());
    context.setClassLoader(classes);
    new ConfigDataApplicationContextInitializer().initialize(context);
    context.registerBean(VirtualClock.class, () -> clock);
    context.registerBean(Sleeper.class, () -> sleeps::add);
    context.register(AopAutoConfiguration.class, classes.loadClass("shop.Shop"));
    context.refresh();
  }

  /** Calls "bean.method" with work that always throws the failure, and "x" for any other text. */
  Observed call(String beanAndMethod, Exception failure) throws IllegalAccessException {
    String[] names = beanAndMethod.split("\\.", -1);
    Object bean = context.getBean(names[0]);
    Method method =
        ReflectionUtils.getUniqueDeclaredMethods(
            bean.getClass(), one -> one.getName().equals(names[1]))[0];
    var attempts = new AtomicInteger();
    Callable<Object> work =
        () -> {
          attempts.incrementAndGet();
          throw failure;
        };
    sleeps.clear();
    clock.reset();
    String outcome;
    try {
      method.setAccessible(true);
      outcome =
          String.valueOf(
              method.invoke(
                  bean,
                  Arrays.stream(method.getParameterTypes())
                      .map(
                          type ->
                              type == Callable.class
                                  ? work
                                  : type == String.class
                                      ? "x"
                                      : type == int.class ? (Object) 7 : null)
                      .toArray()));
    } catch (InvocationTargetException thrown) {
      outcome = thrown.getCause().getClass().getSimpleName();
    }
    List<Long> waits = new ArrayList<>(sleeps);
    clock.waits().stream().map(Duration::toMillis).forEach(waits::add);
    return new Observed(attempts.get(), waits, outcome);
  }

  @Override
  public void close() throws IOException {
    context.close();
    classes.close();
  }
}
