package dev.retry.benchmarks.startup;

import com.sun.management.ThreadMXBean;
import dev.retry.benchmarks.annotated.Application;
import dev.retry.benchmarks.annotated.BeanClasses;
import dev.retry.benchmarks.contest.Contestant;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** One start in a JVM of its own. Making and loading the beans' classes is in neither figure. */
record ColdStart(double millis, double megabytes) {

  static ColdStart measure(Contestant contestant, BeanClasses beans)
      throws IOException, InterruptedException {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms1g",
                "-Xmx1g",
                "-XX:+UseG1GC",
                "-cp",
                System.getProperty("java.class.path"),
                ColdStart.class.getName(),
                contestant.name(),
                beans.directory().toString())
            .redirectError(Redirect.INHERIT)
            .start();
    String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (child.waitFor() != 0) {
      throw new IllegalStateException(contestant.label() + " did not start:\n" + output);
    }
    List<String> lines = output.lines().toList();
    return new ColdStart(
        Long.parseLong(lines.get(lines.size() - 2)) / 1e6,
        Long.parseLong(lines.get(lines.size() - 1)) / 1e6);
  }

  /** Prints the nanoseconds and the bytes. */
  public static void main(String[] args) throws IOException, ClassNotFoundException {
    var loader = new URLClassLoader(new URL[] {Path.of(args[1]).toUri().toURL()});
    Thread.currentThread().setContextClassLoader(loader);
    List<Class<?>> beans = BeanClasses.load(loader);
    long bytesBefore = allocated();
    long start = System.nanoTime();
    var application = new Application(Contestant.valueOf(args[0]), beans);
    long nanos = System.nanoTime() - start;
    long bytes = allocated() - bytesBefore;
    application.verify();
    System.out.println(nanos);
    System.out.println(bytes);
    Runtime.getRuntime().halt(0); // An orderly stop would only make the run longer.
  }

  private static long allocated() {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds())).sum();
  }
}
