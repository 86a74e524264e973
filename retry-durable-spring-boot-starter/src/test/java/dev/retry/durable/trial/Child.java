package dev.retry.durable.trial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** A JVM that a test has started. */
final class Child implements AutoCloseable {

  static final String CLASS_PATH = System.getProperty("java.class.path");
  static final Duration PATIENCE =
      Duration.ofSeconds(Integer.getInteger("trial.patienceSeconds", 120));

  final Process process;
  private final Queue<String> output = new ConcurrentLinkedQueue<>();

  Child(String classPath, List<String> arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=" + (Boolean.getBoolean("trial.targets") ? 4 : 1),
                "-XX:+UseSerialGC",
                "-Xmx128m",
                "-cp",
                classPath));
    command.addAll(arguments);
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    var reader = new Thread(this::read);
    reader.setDaemon(true);
    reader.start();
  }

  /** The arguments of a {@link Node}. A setting replaces the default for its key. */
  static List<String> node(String url, String... settings) {
    return arguments(Node.class, url, settings);
  }

  static List<String> arguments(Class<?> main, String url, String... settings) {
    Map<String, String> all = new LinkedHashMap<>();
    Stream.concat(
            Stream.of(
                "url=" + url,
                "retry.durable.recover-after=" + System.getProperty("trial.recoverAfter", "2s"),
                "retry.durable.poll-interval=100ms",
                "retry.strategies.calls.type=always",
                "retry.strategies.calls.budget=none",
                "retry.strategies.calls.max-attempts=100"),
            Stream.of(settings))
        .forEach(setting -> all.put(setting.substring(0, setting.indexOf('=')), "--" + setting));
    return Stream.concat(Stream.of(main.getName()), all.values().stream()).toList();
  }

  private void read() {
    try (var lines = process.inputReader(UTF_8)) {
      for (String line; (line = lines.readLine()) != null; ) {
        output.add(line);
      }
    } catch (IOException killed) {
      output.add(killed.toString());
    }
  }

  static void until(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(20))
        .atMost(PATIENCE)
        .untilAsserted(assertion);
  }

  void await(String text) {
    until(
        () ->
            assertThat(hasPrinted(text) || !process.isAlive())
                .as("%s in %s", text, output)
                .isTrue());
    assertThat(hasPrinted(text)).as("%s in %s", text, output).isTrue();
  }

  private boolean hasPrinted(String text) {
    return output.stream().anyMatch(line -> line.contains(text));
  }

  /** Sends a command, and returns what follows its first word in the answer. */
  String ask(String command) throws IOException {
    String start = "> " + command.split(" ", -1)[0] + " ";
    send(command);
    await(start);
    String answer =
        output.stream().filter(line -> line.startsWith(start)).findFirst().orElseThrow();
    output.remove(answer);
    return answer.substring(start.length());
  }

  void awaitExit(int status) throws InterruptedException {
    assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as("%s", output).isTrue();
    assertThat(process.exitValue()).as("%s", output).isEqualTo(status);
  }

  void send(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  void signal(String name) throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }

  /** {@code kill -9}. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    // The test's own output is where one looks when a trial has failed.
    output.stream()
        .filter(line -> line.matches(".*(ERROR|WARN|Exception|Error).*"))
        .limit(20)
        .forEach(line -> System.out.println(process.pid() + ": " + line));
  }
}
